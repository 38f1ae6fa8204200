(** The binomial median: P(X ≥ ⌊np⌋) ≥ 1/2.

    The chance rises with p, so let np be a whole number k. Fold the law about k − 1/2, and put
    d_i = P(X = k + i) − P(X = k − 1 − i). Then d_0 ≥ 0, and the d_i change sign at most once. The mean of
    X − (k − 1/2) is Σ (i + 1/2) d_i = 1/2. Its weights favour the negative terms, so Σ d_i ≥ 0 as well. *)

Require Export Binomial.

(** P(X = j), which is 0 outside 0, …, n. *)
Definition pmf n p (j : Z) := binomial n p (fun x => ind (Z.of_nat x =? j)%Z).

Lemma pmf_S n p j : pmf (S n) p j = p * pmf n p (j - 1) + (1 - p) * pmf n p j.
Proof.
  unfold pmf; cbn [binomial draw certainly with_chance]; do 2 f_equal.
  apply Bin_ext; intros x _; f_equal.
  destruct (Z.eqb_spec (Z.of_nat (S x)) j), (Z.eqb_spec (Z.of_nat x) (j - 1)); auto; lia.
Qed.

Lemma pmf_ratio n p : forall j, IZR j * (1 - p) * pmf n p j = (INR n - IZR j + 1) * p * pmf n p (j - 1).
Proof.
  induction n as [|n IH]; intro j.
  - unfold pmf; cbn [binomial certainly].
    destruct (Z.eqb_spec (Z.of_nat 0) j), (Z.eqb_spec (Z.of_nat 0) (j - 1)); try lia.
    + replace j with 0%Z by lia; simpl; lra.
    + replace j with 1%Z by lia; simpl; lra.
    + simpl; lra.
  - rewrite !pmf_S, S_INR.
    pose proof (f_equal (Rmult (1 - p)) (IH j)).
    pose proof (f_equal (Rmult p) (IH (j - 1)%Z)) as before.
    rewrite minus_IZR in before; lra.
Qed.

(** * Sequences that change sign once *)

Lemma first_negative (d : nat -> R) t :
  exists c, (forall i, (i < c)%nat -> 0 <= d i) /\ (c = t \/ d c < 0).
Proof.
  induction t as [|t (c & before & stop)]; [exists O; split; [lia|auto]|].
  destruct (Rlt_dec (d c) 0); [exists c; auto|].
  destruct stop as [->|]; [|easy].
  exists (S t); split; [|auto].
  intros i Hi; destruct (Nat.eq_dec i t) as [->|]; [lra|apply before; lia].
Qed.

(** If c is the first negative term, then (i + 1/2) d_i ≤ (c + 1/2) d_i for every i. *)
Lemma crossing (d : nat -> R) t : (forall i j, (i <= j)%nat -> d i < 0 -> d j <= 0) ->
  0 <= sum_below t (fun i => (INR i + 1/2) * d i) -> 0 <= sum_below t d.
Proof.
  intros once weighted.
  destruct (first_negative d t) as (c & before & stop).
  pose proof (pos_INR c).
  enough (sum_below t (fun i => (INR i + 1/2) * d i) <= (INR c + 1/2) * sum_below t d) by nra.
  rewrite <- sumn_mul; apply sumn_le; intros i Hi.
  destruct (le_lt_dec c i) as [late|early].
  - destruct stop as [|negative]; [lia|].
    specialize (once c i late negative); apply le_INR in late; nra.
  - specialize (before i early); apply lt_INR in early; nra.
Qed.

(** u and v grow by the factors a/c and b/c. To fall below v, u needs a < b, which then lasts. *)
Lemma one_change (u v a b : nat -> R) : (forall i, 0 <= u i) -> (forall i, 0 <= v i) -> v O <= u O ->
  (forall i, exists c, 0 < c /\ u (S i) * c = u i * a i /\ v (S i) * c = v i * b i) ->
  (forall i, a i < b i -> a (S i) < b (S i)) -> forall i j, (i <= j)%nat -> u i < v i -> u j <= v j.
Proof.
  intros Hu Hv start growth lasts.
  assert (slower : forall i, u i < v i -> a i < b i).
  { induction i; [lra|]; intro below; apply lasts.
    destruct (Rlt_dec (u i) (v i)); auto.
    destruct (growth i) as (c & Hc & next_u & next_v).
    pose proof (Hu (S i)); pose proof (Hv i).
    assert (0 <= u i * a i < v i * b i) by nra.
    assert (0 < b i) by nra.
    assert (v i * b i <= u i * b i) by nra.
    nra. }
  intros i j later below.
  enough (u j <= v j /\ a j < b j) by tauto.
  induction later as [|j _ [still_below still_slower]]; (split; [|auto]); [lra|].
  destruct (growth j) as (c & Hc & next_u & next_v).
  pose proof (Hu j); pose proof (Hv (S j)).
  enough (u j * a j <= v j * b j) by nra.
  destruct (Rle_dec (a j) 0).
  - assert (u j * a j <= 0) by nra; nra.
  - assert (u j * a j <= v j * a j) by nra; nra.
Qed.

(** * Folding the law *)

Local Ltac compare_integers :=
  repeat match goal with
         | |- context [(?a <=? ?b)%Z] => destruct (Z.leb_spec a b); try lia
         | |- context [(?a <? ?b)%Z] => destruct (Z.ltb_spec a b); try lia
         | |- context [(?a =? ?b)%Z] => destruct (Z.eqb_spec a b); try lia
         end.

Lemma hit (w : nat -> R) (x : Z) t :
  sum_below t (fun i => w i * ind (Z.of_nat i =? x)%Z)
  = if ((0 <=? x) && (x <? Z.of_nat t))%Z then w (Z.to_nat x) else 0.
Proof.
  induction t; cbn [sum_below]; [|rewrite IHt]; compare_integers; simpl; try lra.
  subst; rewrite Nat2Z.id; lra.
Qed.

(** d_i. *)
Definition fold_excess n p (k i : nat) : R :=
  pmf n p (Z.of_nat k + Z.of_nat i) - pmf n p (Z.of_nat k - 1 - Z.of_nat i).

Lemma folded n p k w : 0 <= p <= 1 -> (k <= n)%nat ->
  sum_below (S n) (fun i => w i * fold_excess n p k i)
  = binomial n p (fun x => if k <=? x then w (x - k)%nat else - w (k - 1 - x)%nat).
Proof.
  intros Hp Hk; pose proof (Ex_Bin n p Hp).
  transitivity (binomial n p (fun x =>
    sum_below (S n) (fun i => w i * ind (Z.of_nat i =? Z.of_nat x - Z.of_nat k)%Z)
    + -1 * sum_below (S n) (fun i => w i * ind (Z.of_nat i =? Z.of_nat k - 1 - Z.of_nat x)%Z))).
  - rewrite mean_add, mean_mul, !mean_sum_below.
    generalize (S n); intro t; induction t as [|t IH]; cbn [sum_below]; [lra|].
    rewrite IH, !mean_mul; unfold fold_excess, pmf.
    rewrite (Bin_ext n p (fun x => ind (Z.of_nat x =? Z.of_nat k + Z.of_nat t)%Z)
                         (fun x => ind (Z.of_nat t =? Z.of_nat x - Z.of_nat k)%Z)),
            (Bin_ext n p (fun x => ind (Z.of_nat x =? Z.of_nat k - 1 - Z.of_nat t)%Z)
                         (fun x => ind (Z.of_nat t =? Z.of_nat k - 1 - Z.of_nat x)%Z)); [lra|..].
    all: intros; now compare_integers.
  - apply Bin_ext; intros x Hx; rewrite !hit.
    replace (Z.to_nat (Z.of_nat x - _)) with (x - k)%nat by lia.
    replace (Z.to_nat _) with (k - 1 - x)%nat by lia.
    destruct (Nat.leb_spec k x); compare_integers; simpl; lra.
Qed.

(** With M = n − k, a_i < b_i says (2M + 1) k² < (i + 1)² (k² − M²). Once true, it stays true as i grows. *)
Lemma slower_lasts K M x : 0 < K -> 0 < M -> 0 <= x ->
  (M - x) * K * ((M + x + 2) * K) < (K - 1 - x) * M * ((K + x + 1) * M) ->
  (M - (x + 1)) * K * ((M + (x + 1) + 2) * K) < (K - 1 - (x + 1)) * M * ((K + (x + 1) + 1) * M).
Proof.
  intros HK HM Hx slower.
  assert (0 < (2 * M + 1) * (K * K)) by (repeat apply Rmult_lt_0_compat; lra).
  assert (0 < K * K - M * M).
  { apply Rmult_lt_reg_l with ((x + 1) * (x + 1)); [apply Rmult_lt_0_compat|]; lra. }
  assert (0 < (2 * x + 3) * (K * K - M * M)) by (apply Rmult_lt_0_compat; lra).
  lra.
Qed.

Section WholeMean.
  Context (n k : nat) (p : R) (Hk : (0 < k < n)%nat) (Hp : 0 <= p <= 1) (mean : INR n * p = INR k).

  Lemma excess_changes_once i j : (i <= j)%nat -> fold_excess n p k i < 0 -> fold_excess n p k j <= 0.
  Proof.
    pose proof (Ex_Bin n p Hp).
    assert (positive : forall j, 0 <= pmf n p j).
    { intro; apply (mean_at_least (E:=binomial n p)); intro; apply ind01. }
    assert (HK : 0 < INR k) by now apply lt_0_INR.
    assert (HM : 0 < INR n - INR k) by now apply Rlt_Rminus, lt_INR.
    set (K := INR k) in *; set (M := INR n - K) in *.
    assert (ratio : forall j, IZR j * M * pmf n p j = (M + K - IZR j + 1) * K * pmf n p (j - 1)).
    { intro x; pose proof (f_equal (Rmult (INR n)) (pmf_ratio n p x)).
      unfold M; rewrite <- mean; lra. }
    intros later negative; apply Rle_minus; apply Rminus_lt in negative; revert i j later negative.
    apply (one_change _ _ (fun i => (M - INR i) * K * ((M + INR i + 2) * K))
                          (fun i => (K - 1 - INR i) * M * ((K + INR i + 1) * M))); [easy|easy|..].
    - specialize (ratio (Z.of_nat k)); rewrite <- INR_IZR_INZ in ratio; fold K in ratio.
      simpl Z.of_nat; rewrite Z.add_0_r, Z.sub_0_r.
      assert (M * pmf n p (Z.of_nat k) = (M + 1) * pmf n p (Z.of_nat k - 1)).
      { apply Rmult_eq_reg_l with K; lra. }
      pose proof (positive (Z.of_nat k - 1)%Z); nra.
    - intro i; pose proof (pos_INR i).
      exists ((K + INR i + 1) * M * ((M + INR i + 2) * K)); repeat split.
      + repeat apply Rmult_lt_0_compat; lra.
      + specialize (ratio (Z.of_nat k + Z.of_nat (S i))%Z).
        replace (_ - 1)%Z with (Z.of_nat k + Z.of_nat i)%Z in ratio by lia.
        rewrite plus_IZR, <- !INR_IZR_INZ, S_INR in ratio; fold K in ratio.
        apply (f_equal (Rmult ((M + INR i + 2) * K))) in ratio; lra.
      + specialize (ratio (Z.of_nat k - 1 - Z.of_nat i)%Z).
        replace (_ - Z.of_nat i - 1)%Z with (Z.of_nat k - 1 - Z.of_nat (S i))%Z in ratio by lia.
        rewrite !minus_IZR, <- !INR_IZR_INZ in ratio; fold K in ratio.
        apply (f_equal (Rmult ((K + INR i + 1) * M))) in ratio; lra.
    - intro i; rewrite S_INR; apply slower_lasts; auto using pos_INR.
  Qed.

  Lemma median_int : 1/2 <= binomial n p (fun x => ind (k <=? x)).
  Proof.
    pose proof (Ex_Bin n p Hp).
    assert (total : 0 <= sum_below (S n) (fun i => 1 * fold_excess n p k i)).
    { rewrite sumn_mul, Rmult_1_l; apply (crossing _ _ excess_changes_once).
      rewrite folded, (Bin_ext n p _ (fun x => INR x + (1/2 - INR k))); [| |easy|lia].
      - rewrite mean_add, mean_const, Bin_mean by easy; lra.
      - intros x _; destruct (Nat.leb_spec k x); rewrite !minus_INR by lia; simpl; lra. }
    rewrite folded, (Bin_ext n p _ (fun x => 2 * ind (k <=? x) + -1)) in total; [| |easy|lia].
    - rewrite mean_add, mean_mul, mean_const in total; lra.
    - intros x _; destruct (k <=? x); simpl; lra.
  Qed.
End WholeMean.

(** * Any p *)

Lemma Bin_one n : forall f, binomial n 1 f = f n.
Proof. induction n; intro; simpl; rewrite ?IHn; lra. Qed.

Lemma median_le n k p : 0 <= p <= 1 -> INR k <= INR n * p -> 1/2 <= binomial n p (fun x => ind (k <=? x)).
Proof.
  intros Hp below; pose proof (Ex_Bin n p Hp).
  destruct (Nat.eq_dec k 0) as [->|]; [simpl; rewrite mean_const; lra|].
  assert (0 < INR k) by (apply lt_0_INR; lia).
  assert (0 < INR n) by nra.
  set (p0 := INR k / INR n).
  assert (mean : INR n * p0 = INR k) by (unfold p0; field; lra).
  assert (0 < p0 <= p) by nra.
  apply Rle_trans with (binomial n p0 (fun x => ind (k <=? x))).
  - destruct (Req_dec p0 1) as [->|].
    + rewrite Bin_one, leb_correct by (apply INR_le; lra); simpl; lra.
    + apply median_int; [split; [lia|apply INR_lt; nra]|lra|easy].
  - apply Bin_mono; [lra..|]; intro j.
    destruct (Nat.leb_spec k j), (Nat.leb_spec k (S j)); simpl; try lra; lia.
Qed.

Lemma floor_of_mean n p : 0 <= p <= 1 -> exists k, INR k <= INR n * p < INR k + 1.
Proof.
  intro Hp; induction n as [|n [k IH]]; [exists O; simpl; lra|].
  rewrite S_INR.
  destruct (Rlt_dec ((INR n + 1) * p) (INR k + 1)); [exists k|exists (S k); rewrite S_INR]; lra.
Qed.

Theorem binomial_median n p :
  0 <= p <= 1 -> 1/2 <= binomial n p (fun x => ind (ltb (INR n * p - 1) (INR x))).
Proof.
  intro Hp; pose proof (Ex_Bin n p Hp).
  destruct (floor_of_mean n p Hp) as (k & below & above).
  eapply Rle_trans; [exact (median_le n k p Hp below)|].
  apply mean_le; intro x.
  destruct (Nat.leb_spec k x) as [large|]; [apply le_INR in large|apply ind01].
  destruct (ltbP (INR n * p - 1) (INR x)); simpl; lra.
Qed.
