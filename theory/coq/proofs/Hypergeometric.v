(* The hypergeometric law, its exact PUB, the exact rank law, and method `exact` with no hypothesis left. *)
Require Export Potential.
Fixpoint ch (a : nat) (j : Z) : R := match a with O => ind (j =? 0)%Z | S a => ch a (j - 1) + ch a j end.
Lemma ch_out a : forall j, (j < 0 \/ Z.of_nat a < j)%Z -> ch a j = 0.
Proof. induction a; intros j H; cbn [ch]; [destruct (Z.eqb_spec j 0); [lia|auto]|]. rewrite !IHa by lia; lra. Qed.
Lemma ch_pos a : forall j, (0 <= j <= Z.of_nat a)%Z -> 0 < ch a j.
Proof. induction a; intros j H; cbn [ch]; [replace j with 0%Z by lia; simpl; lra|].
  destruct (Z.eq_dec j 0); [rewrite (ch_out a (j - 1)) by lia; specialize (IHa j ltac:(lia)); lra|].
  pose proof (IHa (j - 1)%Z ltac:(lia)). destruct (Z_le_dec j (Z.of_nat a)); [specialize (IHa j ltac:(lia))|rewrite (ch_out a j) by lia]; lra. Qed.
Lemma ch_ratio a : forall j, IZR j * ch a j = (INR a - IZR j + 1) * ch a (j - 1).
Proof. induction a; intro j; cbn [ch].
  - destruct (Z.eqb_spec j 0), (Z.eqb_spec (j - 1) 0); try lia; [subst|replace j with 1%Z by lia|]; simpl; lra.
  - pose proof (IHa j). pose proof (IHa (j - 1)%Z) as H1. rewrite minus_IZR in H1. rewrite S_INR; lra. Qed.
Lemma a_eq n N : (n <= S N)%nat -> Rmin 1 (INR n / INR (S N)) * INR (S N) = INR n.
Proof. intro H. apply le_INR in H. assert (0 < INR (S N)) by (apply lt_0_INR; lia).
  assert (INR n / INR (S N) * INR (S N) = INR n) by (field; lra). rewrite Rmin_right; nra. Qed.
Lemma absorb N n : ch (S N) n * Rmin 1 (INR (Z.to_nat n) / INR (S N)) = ch N (n - 1).
Proof. destruct (Z_lt_dec n 0); [rewrite !ch_out by lia; lra|]. destruct (Z_lt_dec (Z.of_nat (S N)) n); [rewrite !ch_out by lia; lra|].
  apply Rmult_eq_reg_r with (INR (S N)); [|apply not_0_INR; lia]. rewrite Rmult_assoc, a_eq by lia.
  rewrite INR_IZR_INZ, Z2Nat.id, S_INR by lia. pose proof (ch_ratio N n). cbn [ch]; lra. Qed.
Theorem split_pmf {X} (e : X -> bool) z : forall n m,
  ch (length z) n * random_split z (Z.to_nat n) (fun s => ind (Z.of_nat (errors e (fst s)) =? m)%Z) = ch (errors e z) m * ch (length z - errors e z) (n - m).
Proof. induction z as [|x z IH]; intros n m.
  - cbn [length random_split errors fst ch Nat.sub draw certainly with_chance]. destruct (Z.eqb_spec n 0), (Z.eqb_spec (Z.of_nat 0) m), (Z.eqb_spec m 0), (Z.eqb_spec (n - m) 0); simpl; try lra; lia.
  - cbn [random_split length fst errors draw certainly with_chance]. pose proof (absorb (length z) n) as A. set (a := Rmin _ _) in *. replace (pred _) with (Z.to_nat (n - 1)) by lia.
    set (P := random_split z (Z.to_nat (n - 1)) _). set (Q := random_split z (Z.to_nat n) _).
    transitivity (ch (length z) (n - 1) * P + ch (length z) n * Q).
    { assert (A' : ch (length z) n = ch (S (length z)) n * (1 - a)) by (cbn [ch] in *; lra). rewrite A', <- A. lra. }
    unfold P, Q. pose proof (cnt_len e z). destruct (e x).
    + rewrite (mean_ext (E:=random_split z (Z.to_nat (n - 1))) _ (fun s => ind (Z.of_nat (errors e (fst s)) =? m - 1)%Z)) by (intro; f_equal; apply eq_true_iff_eq; rewrite !Z.eqb_eq; lia).
      rewrite !IH. cbn [Nat.sub ch]. replace (n - 1 - (m - 1))%Z with (n - m)%Z by lia. lra.
    + rewrite !IH, Nat.sub_succ_l by auto. cbn [ch]. replace (n - 1 - m)%Z with (n - m - 1)%Z by lia. lra. Qed.
Definition hcdf N K n m := sum_below (S m) (fun i => ch K (Z.of_nat i) * ch (N - K) (Z.of_nat n - Z.of_nat i)) / ch N (Z.of_nat n).
Theorem split_cdf {X} (e : X -> bool) z n m : (n <= length z)%nat -> random_split z n (fun s => ind (errors e (fst s) <=? m)) = hcdf (length z) (errors e z) n m.
Proof. intro H. pose proof (ch_pos (length z) (Z.of_nat n) ltac:(lia)).
  rewrite (mean_ext _ (fun s => sum_below (S m) (fun i => ind (Z.of_nat (errors e (fst s)) =? Z.of_nat i)%Z))).
  - rewrite mean_sum_below. unfold hcdf. generalize (S m); intro t; induction t; cbn [sum_below]; [lra|]. rewrite IHt, <- split_pmf, Nat2Z.id. field; lra.
  - intro s. generalize (errors e (fst s)); intro c. change (c <=? m) with (c <? S m). generalize (S m); intro t; induction t; [reflexivity|]. cbn [sum_below]; rewrite <- IHt.
    destruct (Nat.ltb_spec c (S t)), (Nat.ltb_spec c t), (Z.eqb_spec (Z.of_nat c) (Z.of_nat t)); simpl; try lra; lia. Qed.
Lemma parts_cnt {X} (e : X -> bool) z tr gh : parts z tr gh -> errors e z = (errors e tr + errors e gh)%nat.
Proof. intro P. assert (K : forall z, INR (errors e z) = sum z (fun x => ind (e x))) by (intro l; induction l; cbn [errors sum]; [auto|destruct (e a); rewrite ?S_INR; simpl; lra]).
  apply INR_eq. rewrite plus_INR, !K. apply P. Qed.
(* Any bound whose excluded counts all fail the tail test has its level. *)
Lemma tail_level {X} (e : X -> bool) z n d (U : nat -> R) : (n <= length z)%nat -> 0 <= d ->
  (forall m k, errors e z = (m + k)%nat -> U m < INR k -> hcdf (length z) (m + k) n m <= d) ->
  random_split z n (fun s => ind (ltb (U (errors e (fst s))) (INR (errors e (snd s))))) <= d.
Proof. intros Hn Hd H. set (rej m := (m <=? errors e z) && ltb (U m) (INR (errors e z - m))).
  eapply Rle_trans; [|apply (pvalue (E:=random_split z n) (fun s => errors e (fst s)) rej d (S (errors e z)) Hd)].
  - apply split_le; intros tr gh P; cbn [fst snd]. apply (parts_cnt e) in P. unfold rej. rewrite leb_correct by lia.
    destruct (Nat.ltb_spec (errors e tr) (S (errors e z))); [|lia]. replace (errors e z - errors e tr)%nat with (errors e gh) by lia. rewrite andb_true_r; simpl; lra.
  - intros m [L%Nat.leb_le G]%andb_prop. destruct (ltbP (U m) (INR (errors e z - m))); [|easy]. rewrite split_cdf by auto.
    replace (errors e z) with (m + (errors e z - m))%nat by lia. apply H; auto; lia. Qed.
Fixpoint maxk (P : nat -> bool) k := match k with O => O | S k' => if P k then k else maxk P k' end.
Lemma maxk_ge P k i : (i <= k)%nat -> P i = true -> (i <= maxk P k)%nat.
Proof. induction k; simpl; intros L H; [lia|]. destruct (P (S k)) eqn:E; [lia|]. apply IHk; auto. assert (i <> S k) by congruence; lia. Qed.
Lemma maxk_ok P k : maxk P k = O \/ P (maxk P k) = true /\ (maxk P k <= k)%nat.
Proof. induction k; simpl; [auto|]. destruct (P (S k)) eqn:E; intuition. Qed.
Definition Uhyp n n' m d := INR (maxk (fun k => ltb d (hcdf (n + n') (m + k) n m)) (n + n' - m)).
Fixpoint urn m k (f : nat -> R) : R := match k with O => f O | S k' => let p := INR m / INR (m + k) in p * f O + (1 - p) * urn m k' (fun r => f (S r)) end.
Lemma frac m k : (0 < m + k)%nat -> let p := INR m / INR (m + k) in 0 <= p <= 1 /\ p * (INR m + INR k) = INR m.
Proof. intros H%lt_0_INR p. subst p. rewrite plus_INR in *. pose proof (pos_INR m); pose proof (pos_INR k).
  assert (INR m / (INR m + INR k) * (INR m + INR k) = INR m) by (field; lra). nra. Qed.
Global Instance Ex_urn m k : IsLaw (urn m k).
Proof. induction k; [apply (Ex_ret O)|]. apply (Ex_mix (fun f => f O) (fun f => urn m k (fun r => f (S r)))); [apply frac; lia|apply Ex_ret|now apply (Ex_map _ S)]. Qed.
Lemma urn_law m : (0 < m)%nat -> forall k r, urn m k (fun x => ind (x <=? r)) <= INR (S r) * (INR m / INR (m + k)).
Proof. intro Hm. assert (1 <= INR m) by (apply (le_INR 1); lia). induction k; intro r; pose proof (pos_INR r).
  - destruct (frac m 0 ltac:(lia)) as [A B]. set (p := _ / _) in *. rewrite S_INR. simpl in *. assert (p = 1) by nra. nra.
  - cbn [urn]. destruct (frac m (S k) ltac:(lia)) as [A B], (frac m k ltac:(lia)) as [A' B']. rewrite S_INR in *. pose proof (pos_INR k).
    set (p := INR m / INR (m + S k)) in *. set (p' := INR m / INR (m + k)) in *. destruct r; cbn [Nat.leb]; [rewrite mean_const; simpl; lra|].
    specialize (IHk r). assert ((1 - p) * p' <= p). { apply Rmult_le_reg_r with (INR m + (INR k + 1)); [lra|]. nra. } cbn [ind]. nra. Qed.
Definition floor u := Z.to_nat (up u - 1).
Definition tele j := / ((INR j + 1) * (INR j + 2)).
Definition geom n n' r := INR n / INR (n + n') * (1 - INR n / INR (n + n')) ^ r.
Theorem method_exact {X C} (D : Distribution X) (err : C -> X -> bool) update n n' U' steps c0 delta :
  (0 < n')%nat -> 0 <= delta -> (forall m d, 0 <= d -> Uhyp n n' m d <= U' m d) ->
  iid D n (fun tr => run err update U' tele (geom n n') (fun m u => urn m (floor u)) tr steps 0 c0 (delta / 2) (fun out => ind (fails err n' D out))) <= delta.
Proof. intros Hn Hd HU. destruct (frac n n' ltac:(lia)) as [P _]. unfold geom. set (p := INR n / _) in *.
  assert (PW : forall r, 0 <= (1 - p) ^ r) by (intro; apply pow_le; lra).
  apply theorem1 with (U := Uhyp n n'); auto.
  - intros m d d' H. apply le_INR. set (Q := fun k => ltb d' _). destruct (maxk_ok Q (n + n' - m)) as [->|[A B]]; [lia|]. apply maxk_ge; auto.
    unfold Q at 1 in A. do 2 match goal with |- context [ltb ?a ?b] => destruct (ltbP a b) | H : ltb ?a ?b = true |- _ => destruct (ltbP a b) end; try easy; lra.
  - intros z e d L H. apply (tail_level e z n d (fun m => Uhyp n n' m d)); auto; [lia|]. intros m k K G%INR_lt. rewrite L. pose proof (cnt_len e z).
    destruct (ltb d (hcdf (n + n') (m + k) n m)) eqn:E; [|destruct (ltbP d (hcdf (n + n') (m + k) n m)); [easy|lra]].
    pose proof (maxk_ge (fun k => ltb d (hcdf (n + n') (m + k) n m)) (n + n' - m) k ltac:(lia) E). lia.
  - intro j; pose proof (pos_INR j). left; apply Rinv_0_lt_compat; nra.
  - intro k. assert (E : sum_below k tele = 1 - / INR (S k)). { induction k; [simpl; lra|]. cbn [sum_below]; rewrite IHk, !S_INR. unfold tele. pose proof (pos_INR k). field; lra. }
    pose proof (inv_pos (S k)); lra.
  - intro r; specialize (PW r); nra.
  - intro k. enough (sum_below k (fun r => p * (1 - p) ^ r) = 1 - (1 - p) ^ k) by (specialize (PW k); lra). induction k; simpl; lra.
  - intros r s L. induction L; [lra|]. simpl. specialize (PW m). assert (0 <= p * (1 - p) ^ m) by nra. nra.
  - intros; apply Ex_urn.
  - intros m u k r Hm Hk. eapply Rle_trans; [now apply urn_law|]. apply Rmult_le_compat_l; [apply pos_INR|]. apply Rmult_le_compat_l; [apply pos_INR|].
    apply Rinv_le_contravar; [apply lt_0_INR; lia|apply le_INR]. destruct (archimed u) as [A _]. rewrite INR_IZR_INZ in Hk.
    assert (Z.of_nat k < up u)%Z by (apply lt_IZR; lra). unfold floor; lia. Qed.
