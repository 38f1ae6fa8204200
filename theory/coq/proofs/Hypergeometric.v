(** The training errors of a random split are hypergeometric. A bound has its level if it fails only at
    counts whose lower tail is small. *)

Require Export Splitting.

(** * Binomial coefficients, for every integer j *)

Fixpoint ch (a : nat) (j : Z) : R :=
  match a with O => ind (j =? 0)%Z | S a => ch a (j - 1) + ch a j end.

Lemma ch_out a : forall j, (j < 0 \/ Z.of_nat a < j)%Z -> ch a j = 0.
Proof.
  induction a; intros j H; cbn [ch].
  - destruct (Z.eqb_spec j 0); [lia|auto].
  - rewrite !IHa by lia. lra.
Qed.

Lemma ch_nonnegative a : forall j, 0 <= ch a j.
Proof. induction a; intro j; cbn [ch]; [apply ind01|now apply Rplus_le_le_0_compat]. Qed.

Lemma ch_pos a : forall j, (0 <= j <= Z.of_nat a)%Z -> 0 < ch a j.
Proof.
  induction a; intros j H; cbn [ch].
  - replace j with 0%Z by lia. simpl. lra.
  - pose proof (ch_nonnegative a j). pose proof (ch_nonnegative a (j - 1)).
    destruct (Z.eq_dec j 0); [specialize (IHa j ltac:(lia))|specialize (IHa (j - 1)%Z ltac:(lia))]; lra.
Qed.

Lemma ch_ratio a : forall j, IZR j * ch a j = (INR a - IZR j + 1) * ch a (j - 1).
Proof.
  induction a; intro j; cbn [ch].
  - destruct (Z.eqb_spec j 0), (Z.eqb_spec (j - 1) 0); try lia;
      [subst|replace j with 1%Z by lia|]; simpl; lra.
  - pose proof (IHa j). pose proof (IHa (j - 1)%Z) as Before.
    rewrite minus_IZR in Before. rewrite S_INR. lra.
Qed.

Lemma ch_zero a : ch a 0 = 1.
Proof. induction a; [reflexivity|]. cbn [ch]. rewrite ch_out, IHa by lia. lra. Qed.

Lemma ch_factorials a : forall j b c, j = Z.of_nat b -> a = (b + c)%nat ->
  ch a j = INR (fact a) / (INR (fact b) * INR (fact c)).
Proof.
  intros j b c ->. revert c. induction b; intros c Sum.
  - rewrite ch_zero, Sum. simpl. field. apply INR_fact_neq_0.
  - pose proof (ch_ratio a (Z.of_nat (S b))) as Ratio.
    replace (Z.of_nat (S b) - 1)%Z with (Z.of_nat b) in Ratio by lia.
    rewrite (IHb (S c)), <- INR_IZR_INZ in Ratio by lia.
    replace (INR a - INR (S b) + 1) with (INR (S c)) in Ratio by (rewrite Sum, plus_INR, !S_INR; lra).
    apply Rmult_eq_reg_l with (INR (S b)); [|now apply not_0_INR].
    rewrite Ratio, !fact_simpl, !mult_INR.
    field. auto using INR_fact_neq_0, not_0_INR.
Qed.

(** * The law of the training errors *)

Lemma a_eq n N : (n <= S N)%nat -> Rmin 1 (INR n / INR (S N)) * INR (S N) = INR n.
Proof.
  intros H%le_INR.
  assert (0 < INR (S N)) by (apply lt_0_INR; lia).
  assert (INR n / INR (S N) * INR (S N) = INR n) by (field; lra).
  rewrite Rmin_right; nra.
Qed.

(** The share of the n-subsets that hold the first point. *)
Lemma absorb N n : ch (S N) n * Rmin 1 (INR (Z.to_nat n) / INR (S N)) = ch N (n - 1).
Proof.
  destruct (Z_lt_dec n 0); [rewrite !ch_out by lia; lra|].
  destruct (Z_lt_dec (Z.of_nat (S N)) n); [rewrite !ch_out by lia; lra|].
  apply Rmult_eq_reg_r with (INR (S N)); [|apply not_0_INR; lia].
  rewrite Rmult_assoc, a_eq, INR_IZR_INZ, Z2Nat.id, S_INR by lia.
  pose proof (ch_ratio N n). cbn [ch]. lra.
Qed.

(** By induction on the points: both sides obey Pascal's rule. *)
Theorem split_pmf {X} (e : X -> bool) z : forall n m,
  ch (length z) n * random_split z (Z.to_nat n) (fun s => ind (Z.of_nat (errors e (fst s)) =? m)%Z)
  = ch (errors e z) m * ch (length z - errors e z) (n - m).
Proof.
  induction z as [|x z IH]; intros n m; cbn [length random_split errors fst draw certainly with_chance].
  - cbn [ch Nat.sub].
    destruct (Z.eqb_spec n 0), (Z.eqb_spec (Z.of_nat 0) m), (Z.eqb_spec m 0), (Z.eqb_spec (n - m) 0);
      simpl; try lia; lra.
  - pose proof (absorb (length z) n) as Taken. set (a := Rmin _ _) in *.
    assert (Left : ch (length z) n = ch (S (length z)) n * (1 - a)) by (cbn [ch] in *; lra).
    replace (pred _) with (Z.to_nat (n - 1)) by lia.
    rewrite Rmult_plus_distr_l, <- !Rmult_assoc, Taken, <- Left.
    pose proof (cnt_len e z). destruct (e x).
    + rewrite (mean_ext (E:=random_split z (Z.to_nat (n - 1))) _
                 (fun s => ind (Z.of_nat (errors e (fst s)) =? m - 1)%Z))
        by (intro; f_equal; apply eq_true_iff_eq; rewrite !Z.eqb_eq; lia).
      rewrite !IH. cbn [Nat.sub ch].
      replace (n - 1 - (m - 1))%Z with (n - m)%Z by lia. lra.
    + rewrite !IH, Nat.sub_succ_l by auto. cbn [ch].
      replace (n - 1 - m)%Z with (n - m - 1)%Z by lia. lra.
Qed.

(** P(at most m marked among n drawn from N, of which K are marked). *)
Definition hcdf N K n m :=
  sum_below (S m) (fun i => ch K (Z.of_nat i) * ch (N - K) (Z.of_nat n - Z.of_nat i)) / ch N (Z.of_nat n).

Theorem split_cdf {X} (e : X -> bool) z n m :
  (n <= length z)%nat ->
  random_split z n (fun s => ind (errors e (fst s) <=? m)) = hcdf (length z) (errors e z) n m.
Proof.
  intro H. pose proof (ch_pos (length z) (Z.of_nat n) ltac:(lia)).
  rewrite (mean_ext _ (fun s =>
    sum_below (S m) (fun i => ind (Z.of_nat (errors e (fst s)) =? Z.of_nat i)%Z))).
  - rewrite mean_sum_below. unfold hcdf.
    induction (S m) as [|j IH]; cbn [sum_below]; [lra|].
    rewrite IH, <- split_pmf, Nat2Z.id. field. lra.
  - intro s. generalize (errors e (fst s)); intro c. change (c <=? m) with (c <? S m).
    induction (S m) as [|j IH]; [reflexivity|].
    cbn [sum_below]. rewrite <- IH.
    destruct (Nat.ltb_spec c (S j)), (Nat.ltb_spec c j), (Z.eqb_spec (Z.of_nat c) (Z.of_nat j));
      simpl; try lia; lra.
Qed.

(** * Properties of the tail *)

(** The drawn points and the marked points can change places: each term is one ratio of factorials. *)
Theorem hcdf_symmetric N K n m : (K <= N)%nat -> (n <= N)%nat -> hcdf N K n m = hcdf N n K m.
Proof.
  intros HK Hn. unfold hcdf.
  induction (S m) as [|i IH]; cbn [sum_below]; [lra|].
  rewrite !Rdiv_plus_distr, IH. f_equal.
  destruct (le_lt_dec i K); [|rewrite (ch_out K), (ch_out (N - n)) by lia; lra].
  destruct (le_lt_dec i n); [|rewrite (ch_out n), (ch_out (N - K)) by lia; lra].
  destruct (le_lt_dec (K + n) (N + i)); [|rewrite (ch_out (N - K)), (ch_out (N - n)) by lia; lra].
  rewrite (ch_factorials K _ i (K - i)), (ch_factorials (N - K) _ (n - i) (N + i - K - n)) by lia.
  rewrite (ch_factorials n _ i (n - i)), (ch_factorials (N - n) _ (K - i) (N + i - K - n)) by lia.
  rewrite (ch_factorials N (Z.of_nat n) n (N - n)), (ch_factorials N (Z.of_nat K) K (N - K)) by lia.
  field. repeat split; apply INR_fact_neq_0.
Qed.

(** The tail falls as K grows: by Pascal's rule, the changes in its terms telescope. *)
Theorem hcdf_falls_with_K N K K' n m : (K <= K' <= N)%nat -> (n <= N)%nat -> hcdf N K' n m <= hcdf N K n m.
Proof.
  intros [More HK] Hn. induction More as [|K' _ IH]; [lra|].
  eapply Rle_trans; [|apply IH; lia].
  apply Rmult_le_compat_r; [left; apply Rinv_0_lt_compat, ch_pos; lia|].
  replace (N - K')%nat with (S (N - S K')) by lia.
  set (b := (N - S K')%nat). set (after := fun i : nat => _). set (before := fun i : nat => _).
  assert (Telescope : forall j,
    sum_below j before = sum_below j after + ch K' (Z.of_nat j - 1) * ch b (Z.of_nat n - Z.of_nat j)).
  { induction j; cbn [sum_below]; [rewrite ch_out by lia; lra|].
    rewrite IHj. unfold before, after. cbn [ch].
    replace (Z.of_nat (S j) - 1)%Z with (Z.of_nat j) by lia.
    replace (Z.of_nat n - Z.of_nat (S j))%Z with (Z.of_nat n - Z.of_nat j - 1)%Z by lia. lra. }
  rewrite Telescope, <- (Rplus_0_r (sum_below _ after)) at 1.
  apply Rplus_le_compat; [lra|]. apply Rmult_le_pos; apply ch_nonnegative.
Qed.

(** * Levels *)

Lemma parts_cnt {X} (e : X -> bool) z tr gh : parts z tr gh -> errors e z = (errors e tr + errors e gh)%nat.
Proof.
  intro Parts.
  assert (AsSum : forall l, INR (errors e l) = sum l (fun x => ind (e x))).
  { induction l as [|x l]; cbn [errors sum]; [auto|]. destruct (e x); rewrite ?S_INR; simpl; lra. }
  apply INR_eq. rewrite plus_INR, !AsSum. apply Parts.
Qed.

(** The lower tail at the count seen is a p-value. *)
Theorem split_event_level {X} (e : X -> bool) z n n' δ (event : list X * list X -> Prop) :
  length z = (n + n')%nat -> 0 <= δ ->
  (forall tr gh, length tr = n -> length gh = n' -> parts z tr gh -> event (tr, gh) ->
     hcdf (n + n') (errors e z) n (errors e tr) <= δ) ->
  Pr (random_split z n) event <= δ.
Proof.
  intros Size Hδ Small. set (tail := hcdf (n + n') (errors e z) n) in *.
  set (rejected m := negb (ltb δ (tail m))).
  eapply Rle_trans; [|apply (pvalue (E:=random_split z n) (fun s => errors e (fst s)) rejected δ (S n) Hδ)].
  all: unfold rejected.
  - apply (split_le_sized z n n'); auto. intros tr gh Parts Train Test. cbn [fst].
    pose proof (cnt_len e tr). destruct (Nat.ltb_spec (errors e tr) (S n)); [|lia].
    destruct (ltbP δ (tail (errors e tr))); [|apply indicator01].
    rewrite indicator_false; [apply ind01|]. intros Tail%Small; auto. lra.
  - intro m. rewrite split_cdf, Size by lia. fold tail. destruct (ltbP δ (tail m)); [easy|lra].
Qed.

(** So it is enough to bound the tail at each m training errors and k test errors at which G fails. *)
Theorem wor_pub_of_tails n n' (G : Gap) :
  (forall m k δ, (m <= n)%nat -> (k <= n')%nat -> 0 < δ <= 1 -> G m δ < INR k / INR n' - INR m / INR n ->
     hcdf (n + n') (m + k) n m <= δ) ->
  is_wor_pub n n' G.
Proof.
  intros Small Z z e δ Size Hδ. apply (split_event_level e z n n'); [auto|lra|].
  intros tr gh <- <- ->%(parts_cnt e). apply Small; auto using cnt_len.
Qed.
