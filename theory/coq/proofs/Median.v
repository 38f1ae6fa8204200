(* P(binomial(n,p) > np - 1) >= 1/2, by pairing k+i with k-1-i and one sign change. *)
Require Export Binomial.
Definition pmf n p (j : Z) := binomial n p (fun x => ind (Z.of_nat x =? j)%Z).
Lemma pmf_S n p j : pmf (S n) p j = p * pmf n p (j - 1) + (1 - p) * pmf n p j.
Proof. unfold pmf; cbn [binomial draw certainly with_chance]. f_equal. f_equal. apply Bin_ext; intros x _; f_equal.
  destruct (Z.eqb_spec (Z.of_nat (S x)) j), (Z.eqb_spec (Z.of_nat x) (j - 1)); auto; lia. Qed.
Lemma pmf_ratio n p : forall j, IZR j * (1 - p) * pmf n p j = (INR n - IZR j + 1) * p * pmf n p (j - 1).
Proof. induction n; intro j.
  - unfold pmf; cbn [binomial draw certainly with_chance]. destruct (Z.eqb_spec (Z.of_nat 0) j), (Z.eqb_spec (Z.of_nat 0) (j - 1)); try lia;
    [replace j with 0%Z by lia|replace j with 1%Z by lia|]; simpl; lra.
  - rewrite !pmf_S, S_INR. pose proof (f_equal (Rmult (1 - p)) (IHn j)). pose proof (f_equal (Rmult p) (IHn (j - 1)%Z)) as H1.
    rewrite minus_IZR in H1. lra. Qed.
Lemma crossing (d : nat -> R) t : (forall i j, (i <= j)%nat -> d i < 0 -> d j <= 0) ->
  0 <= sum_below t (fun i => (INR i + 1/2) * d i) -> 0 <= sum_below t d.
Proof. intros H. assert (K : exists c, (c <= t)%nat /\ (forall i, (i < c)%nat -> 0 <= d i) /\ (c = t \/ d c < 0)).
  { induction t as [|t (c & H1 & H2 & H3)]; [exists O; repeat split; auto; lia|].
    destruct (Rlt_dec (d c) 0); [exists c; auto|]. destruct H3 as [->|]; [|easy].
    exists (S t); repeat split; auto. intros i Hi. destruct (Nat.eq_dec i t) as [->|]; [lra|apply H2; lia]. }
  destruct K as (c & H1 & H2 & H3). intro W. pose proof (pos_INR c).
  enough (sum_below t (fun i => (INR i + 1/2) * d i) <= (INR c + 1/2) * sum_below t d) by nra.
  rewrite <- sumn_mul. apply sumn_le; intros i Hi. destruct (lt_dec i c) as [L|L].
  - specialize (H2 i L). apply lt_INR in L. nra.
  - destruct H3; [lia|]. assert (L' : (c <= i)%nat) by lia. specialize (H c i L' H3). apply le_INR in L'. nra. Qed.
Lemma one_change (u v a b : nat -> R) : (forall i, 0 <= u i) -> (forall i, 0 <= v i) -> v O <= u O ->
  (forall i, exists c, 0 < c /\ u (S i) * c = u i * a i /\ v (S i) * c = v i * b i) ->
  (forall i, a i < b i -> a (S i) < b (S i)) -> forall i j, (i <= j)%nat -> u i < v i -> u j <= v j.
Proof. intros Hu Hv H0 Hr Hab.
  assert (K : forall i, u i < v i -> a i < b i).
  { induction i; [lra|]. intro L. apply Hab. destruct (Rlt_dec (u i) (v i)); auto. destruct (Hr i) as (c & Hc & E1 & E2).
    pose proof (Hu (S i)); pose proof (Hv i). assert (0 <= u i * a i < v i * b i) by nra.
    assert (0 < b i) by nra. assert (v i * b i <= u i * b i) by nra. nra. }
  intros i j L Hi. enough (u j <= v j /\ a j < b j) by tauto. induction L as [|j L [I1 I2]]; [split; auto; lra|].
  split; auto. destruct (Hr j) as (c & Hc & E1 & E2). pose proof (Hu j); pose proof (Hv (S j)).
  enough (u j * a j <= v j * b j) by nra. destruct (Rle_dec (a j) 0).
  - assert (u j * a j <= 0) by nra. nra.
  - assert (u j * a j <= v j * a j) by nra. nra. Qed.
Lemma hit (w : nat -> R) (x : Z) t : sum_below t (fun i => w i * ind (Z.of_nat i =? x)%Z) = if ((0 <=? x) && (x <? Z.of_nat t))%Z then w (Z.to_nat x) else 0.
Proof. induction t; cbn [sum_below]; [|rewrite IHt];
  repeat match goal with |- context [(?a <=? ?b)%Z] => destruct (Z.leb_spec a b) | |- context [(?a <? ?b)%Z] => destruct (Z.ltb_spec a b)
   | |- context [(?a =? ?b)%Z] => destruct (Z.eqb_spec a b) end; simpl; try lia; try lra. subst; rewrite Nat2Z.id; lra. Qed.
Lemma folded n p k w : 0 <= p <= 1 -> (k <= n)%nat ->
  sum_below (S n) (fun i => w i * (pmf n p (Z.of_nat k + Z.of_nat i) - pmf n p (Z.of_nat k - 1 - Z.of_nat i))) =
  binomial n p (fun x => if k <=? x then w (x - k)%nat else - w (k - 1 - x)%nat).
Proof. intros Hp Hk. pose proof (Ex_Bin n p Hp). set (K := Z.of_nat k).
  transitivity (binomial n p (fun x => sum_below (S n) (fun i => w i * ind (Z.of_nat i =? Z.of_nat x - K)%Z) + -1 * sum_below (S n) (fun i => w i * ind (Z.of_nat i =? K - 1 - Z.of_nat x)%Z))).
  - rewrite mean_add, mean_mul, !mean_sum_below. generalize (S n); intro t; induction t; cbn [sum_below]; [lra|]. rewrite IHt, !mean_mul. unfold pmf.
    rewrite (mean_ext (E:=binomial n p) (fun x => ind (Z.of_nat x =? K + _)%Z) (fun x => ind (Z.of_nat t =? Z.of_nat x - K)%Z)).
    rewrite (mean_ext (E:=binomial n p) (fun x => ind (Z.of_nat x =? K - 1 - Z.of_nat t)%Z) (fun x => ind (Z.of_nat t =? K - 1 - Z.of_nat x)%Z)). lra.
    all: intro; f_equal; apply eq_true_iff_eq; rewrite !Z.eqb_eq; lia.
  - apply Bin_ext; intros x Hx. rewrite !hit. subst K.
    replace (Z.to_nat (Z.of_nat x - _)) with (x - k)%nat by lia. replace (Z.to_nat _) with (k - 1 - x)%nat by lia.
    destruct (Nat.leb_spec k x);
    repeat match goal with |- context [(?a <=? ?b)%Z] => destruct (Z.leb_spec a b); try lia | |- context [(?a <? ?b)%Z] => destruct (Z.ltb_spec a b); try lia end; simpl; lra. Qed.
Lemma median_int n k p : (k <= n)%nat -> 0 < p < 1 -> (0 < n)%nat -> INR n * p = INR k -> 1/2 <= binomial n p (fun x => ind (k <=? x)).
Proof. intros Hk Hp Hn Hm. assert (Hp' : 0 <= p <= 1) by lra. pose proof (Ex_Bin n p Hp') as HE. apply lt_0_INR in Hn.
  set (u i := pmf n p (Z.of_nat k + Z.of_nat i)). set (v i := pmf n p (Z.of_nat k - 1 - Z.of_nat i)).
  assert (P : forall j, 0 <= pmf n p j) by (intro; apply (mean_at_least (E:=binomial n p)); intro; apply ind01).
  set (K := INR k) in *. set (M := INR n - K). assert (HK : 0 < K) by nra. assert (HM : 0 < M) by (unfold M; nra).
  assert (Q : forall j, IZR j * M * pmf n p j = (M + K - IZR j + 1) * K * pmf n p (j - 1)).
  { intro j. pose proof (f_equal (Rmult (INR n)) (pmf_ratio n p j)). unfold M; rewrite <- Hm. lra. }
  assert (S : 0 <= sum_below (S n) (fun i => u i - v i)).
  { apply crossing.
    - intros i j L Hi. enough (u j <= v j) by lra.
      apply (one_change u v (fun i => (M - INR i) * K * ((M + INR i + 2) * K)) (fun i => (K - 1 - INR i) * M * ((K + INR i + 1) * M))) with (i := i); auto; try lra; try (intro; apply P); clear i j L Hi.
      + specialize (Q (Z.of_nat k)). unfold u, v. simpl Z.of_nat. rewrite Z.add_0_r, Z.sub_0_r. rewrite <- INR_IZR_INZ in Q; fold K in Q.
        pose proof (P (Z.of_nat k - 1)%Z). assert (M * pmf n p (Z.of_nat k) = (M + 1) * pmf n p (Z.of_nat k - 1)) by (apply Rmult_eq_reg_l with K; lra). nra.
      + intro i. pose proof (pos_INR i). exists ((K + INR i + 1) * M * ((M + INR i + 2) * K)). split; [repeat apply Rmult_lt_0_compat; lra|]. split.
        * specialize (Q (Z.of_nat k + Z.of_nat (S i))%Z). replace (_ - 1)%Z with (Z.of_nat k + Z.of_nat i)%Z in Q by lia.
          rewrite plus_IZR, <- !INR_IZR_INZ, S_INR in Q. fold K in Q. apply (f_equal (Rmult ((M + INR i + 2) * K))) in Q. unfold u; lra.
        * specialize (Q (Z.of_nat k - 1 - Z.of_nat i)%Z). replace (_ - Z.of_nat i - 1)%Z with (Z.of_nat k - 1 - Z.of_nat (S i))%Z in Q by lia.
          rewrite !minus_IZR, <- !INR_IZR_INZ in Q. fold K in Q. apply (f_equal (Rmult ((K + INR i + 1) * M))) in Q. unfold v; lra.
      + intros i L. rewrite S_INR. pose proof (pos_INR i). set (x := INR i) in *.
        assert (L1 : (2 * M + 1) * (K * K) < (x + 1) * (x + 1) * (K * K - M * M)) by lra.
        assert (0 < (2 * M + 1) * (K * K)) by (repeat apply Rmult_lt_0_compat; lra).
        assert (L2 : 0 < K * K - M * M). { revert L1. generalize (K * K - M * M); intros y L1. assert (0 < (x + 1) * (x + 1)) by nra. destruct (Rlt_dec 0 y); auto. assert ((x + 1) * (x + 1) * y <= 0) by nra. lra. }
        assert (0 < (2 * x + 3) * (K * K - M * M)) by (apply Rmult_lt_0_compat; lra). lra.
    - unfold u, v. rewrite (folded n p k (fun i => INR i + 1/2)); auto.
      rewrite (mean_ext (E:=binomial n p) _ (fun x => INR x + (1/2 - K))). { rewrite mean_add, mean_const, Bin_mean; auto; lra. }
      intro x; destruct (Nat.leb_spec k x); rewrite !minus_INR by lia; unfold K; simpl; lra. }
  pose proof (folded n p k (fun _ => 1) Hp' Hk) as F. cbv beta in F. rewrite sumn_mul in F.
  rewrite (mean_ext (E:=binomial n p) _ (fun x => 2 * ind (k <=? x) + -1)) in F by (intro x; destruct (k <=? x); simpl; lra).
  rewrite mean_add, mean_mul, mean_const in F. unfold u, v in S. lra. Qed.
Lemma Bin_one n : forall f, binomial n 1 f = f n. Proof. induction n; intro; simpl; rewrite ?IHn; lra. Qed.
Lemma median_le n k p : 0 <= p <= 1 -> INR k <= INR n * p -> 1/2 <= binomial n p (fun x => ind (k <=? x)).
Proof. intros Hp H. pose proof (Ex_Bin n p Hp). destruct (Nat.eq_dec k 0) as [->|K]; [simpl; rewrite mean_const; lra|].
  pose proof (pos_INR n). assert (L : (k <= n)%nat) by (apply INR_le; nra). assert (0 < INR k) by (apply lt_0_INR; lia).
  assert (0 < INR n) by nra. set (p0 := INR k / INR n). assert (E : INR n * p0 = INR k) by (unfold p0; field; lra).
  assert (0 < p0 <= p) by nra. eapply Rle_trans; [|apply (Bin_mono n p0 p); try lra].
  - destruct (Req_dec p0 1) as [->|]; [rewrite Bin_one, leb_correct; simpl; auto; lra|]. apply median_int; auto; try lia; lra.
  - intro j. destruct (Nat.leb_spec k j), (Nat.leb_spec k (S j)); simpl; try lra; lia. Qed.
Theorem binomial_median n p : 0 <= p <= 1 -> 1/2 <= binomial n p (fun x => ind (ltb (INR n * p - 1) (INR x))).
Proof. intro Hp. pose proof (Ex_Bin n p Hp). assert (F : exists k, INR k <= INR n * p < INR k + 1).
  { clear H; induction n as [|n [k IH]]; [exists O; simpl; lra|]. rewrite S_INR.
    destruct (Rlt_dec ((INR n + 1) * p) (INR k + 1)); [exists k|exists (S k); rewrite S_INR]; lra. }
  destruct F as (k & F1 & F2). eapply Rle_trans; [apply (median_le n k p); auto|]. apply mean_le; intro x.
  destruct (Nat.leb_spec k x) as [L|]; [apply le_INR in L|apply ind01]. destruct (ltbP (INR n * p - 1) (INR x)); simpl; lra. Qed.
