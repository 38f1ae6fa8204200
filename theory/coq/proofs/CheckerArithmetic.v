(** The checker's arithmetic rounds up: each operation on upper bounds gives an upper bound.
    The bounds are on absolute values, so that no operation has a condition on signs. *)

From Coq Require Import QArith Qreals.
Require Export Ledgers Expectation.
Open Scope R_scope.

(** * Rationals as real numbers *)

Lemma Q2R_inject z : Q2R (inject_Z z) = IZR z.
Proof. unfold Q2R; simpl; field. Qed.

Lemma Q2R_integer z : Q2R (z # 1) = IZR z.
Proof. apply Q2R_inject. Qed.

Lemma Q2R_whole n : Q2R (whole n) = INR n.
Proof. unfold whole; now rewrite Q2R_inject, INR_IZR_INZ. Qed.

(** Both kinds of number have 1/0 = 0. *)
Lemma Q2R_inverse x : Q2R (/ x) = / Q2R x.
Proof.
  destruct (Qeq_dec x 0) as [zero|nonzero]; [|now apply Q2R_inv].
  rewrite (Qeq_eqR _ _ zero), (Qeq_eqR (/ x) 0) by now rewrite zero.
  now rewrite Q2R_integer, Rinv_0.
Qed.

Lemma Q2R_quotient x y : Q2R (x / y) = Q2R x / Q2R y.
Proof. unfold Qdiv; now rewrite Q2R_mult, Q2R_inverse. Qed.

Lemma Q2R_reduced x : Q2R (Qred x) = Q2R x.
Proof. apply Qeq_eqR, Qred_correct. Qed.

Ltac to_reals :=
  repeat match goal with
  | |- context [Q2R (whole ?n)] => rewrite (Q2R_whole n)
  | |- context [Q2R (inject_Z ?z)] => rewrite (Q2R_inject z)
  | |- context [Q2R (?z # 1)] => rewrite (Q2R_integer z)
  | |- context [Q2R (Qred ?x)] => rewrite (Q2R_reduced x)
  | |- context [Q2R (?x / ?y)] => rewrite (Q2R_quotient x y)
  | |- context [Q2R (?x - ?y)] => rewrite (Q2R_minus x y)
  | |- context [Q2R (?x + ?y)] => rewrite (Q2R_plus x y)
  | |- context [Q2R (?x * ?y)] => rewrite (Q2R_mult x y)
  | |- context [Q2R (/ ?x)] => rewrite (Q2R_inverse x)
  | |- context [Q2R (- ?x)] => rewrite (Q2R_opp x)
  end.

Lemma Qle_bool_real x y : Qle_bool x y = true -> Q2R x <= Q2R y.
Proof. intro H; now apply Qle_Rle, Qle_bool_iff. Qed.

Lemma Qle_bool_false x y : Qle_bool x y = false -> Q2R y < Q2R x.
Proof. intro H; apply Qlt_Rlt, Qnot_le_lt. rewrite <- Qle_bool_iff; congruence. Qed.

Lemma Q_below_real x y : Q_below x y = true -> Q2R x < Q2R y.
Proof. intro H; now apply Qle_bool_false, negb_true_iff. Qed.

(** Turn a passed test into an inequality of real or of whole numbers. *)
Ltac read_test H :=
  first [ apply Q_below_real in H | apply Qle_bool_real in H | apply Qle_bool_false in H
        | apply Nat.ltb_lt in H | apply Nat.leb_le in H ];
  revert H; to_reals; intro H.

(** * Upper bounds *)

Definition two_to (e : Z) : R := powerRZ 2 e.
Definition bounds_above (x : Upper) (r : R) : Prop := Rabs r <= IZR (fst x) * two_to (snd x).

Lemma two_to_positive e : 0 < two_to e.
Proof. apply powerRZ_lt; lra. Qed.

Lemma two_to_add a b : two_to (a + b) = two_to a * two_to b.
Proof. apply powerRZ_add; lra. Qed.

Lemma two_to_whole e : (0 <= e)%Z -> IZR (2 ^ e) = two_to e.
Proof. intro H. rewrite <- (Z2Nat.id e H). unfold two_to. now rewrite <- pow_IZR, pow_powerRZ. Qed.

Lemma quotient_rounded_up a b : (0 < b)%Z -> IZR a <= IZR (a / b + 1) * IZR b.
Proof. intro H. rewrite <- mult_IZR. apply IZR_le. pose proof (Z.mul_succ_div_gt a b H). lia. Qed.

Lemma above_equal x r r' : bounds_above x r -> r = r' -> bounds_above x r'.
Proof. now intros H <-. Qed.

Lemma above_smaller x r r' : bounds_above x r -> 0 <= r' <= r -> bounds_above x r'.
Proof. unfold bounds_above; intros H between. rewrite Rabs_pos_eq in * by lra. lra. Qed.

Lemma above_one : bounds_above up_one 1.
Proof.
  unfold bounds_above, up_one; cbn [fst snd].
  rewrite Rabs_R1, two_to_whole, <- two_to_add by lia. apply Rle_refl.
Qed.

Lemma above_trim m e r : Rabs r <= IZR m * two_to e -> bounds_above (up_trim m e) r.
Proof.
  intro H. unfold bounds_above, up_trim; cbn [fst snd].
  set (excess := Z.max 0 _). assert (0 <= excess)%Z by lia.
  pose proof (quotient_rounded_up m (2 ^ excess) ltac:(lia)) as rounded.
  rewrite two_to_whole in rounded by easy.
  rewrite Z.shiftr_div_pow2, two_to_add by easy.
  pose proof (two_to_positive e). nra.
Qed.

Lemma above_times x y r s : bounds_above x r -> bounds_above y s -> bounds_above (up_times x y) (r * s).
Proof.
  intros Hr Hs. apply above_trim. rewrite Rabs_mult, mult_IZR, two_to_add.
  pose proof (Rmult_le_compat _ _ _ _ (Rabs_pos r) (Rabs_pos s) Hr Hs). lra.
Qed.

Lemma above_scale x r factor : bounds_above x r -> bounds_above (up_scale x factor) (r * Q2R factor).
Proof.
  destruct x as [m e], factor as [a b]. unfold bounds_above at 1, up_scale, Q2R; cbn [fst snd Qnum Qden].
  intro H. apply above_trim.
  set (room := (Z.log2 _ + 1)%Z). assert (0 <= room)%Z by (pose proof (Z.log2_nonneg (Zpos b)); lia).
  assert (Hb : 0 < IZR (Zpos b)) by now apply IZR_lt.
  pose proof (quotient_rounded_up (Z.shiftl (Z.abs a * m) room) (Zpos b) eq_refl) as rounded.
  set (mantissa := IZR (_ / _ + 1)) in *.
  rewrite Z.shiftl_mul_pow2, !mult_IZR, two_to_whole, abs_IZR in rounded by easy.
  replace e with (room + (e - room))%Z in H by lia. rewrite two_to_add in H.
  rewrite !Rabs_mult, (Rabs_pos_eq (/ _)) by now apply Rlt_le, Rinv_0_lt_compat.
  apply Rmult_le_reg_r with (IZR (Zpos b)); [easy|].
  apply (Rmult_le_compat_r _ _ _ (Rabs_pos (IZR a))) in H.
  apply (Rmult_le_compat_r (two_to (e - room))) in rounded; [|apply Rlt_le, two_to_positive].
  replace (_ * IZR (Zpos b)) with (Rabs r * Rabs (IZR a)) by (field; lra). lra.
Qed.

Lemma above_rational r : bounds_above (up_scale up_one r) (Q2R r).
Proof. eapply above_equal; [apply above_scale, above_one|ring]. Qed.

(** m < 2^(log₂ m + 1) ≤ 2^−e. *)
Lemma below_one_sound x r : bounds_above x r -> up_below_one x = true -> r < 1.
Proof.
  destruct x as [m e]. unfold bounds_above, up_below_one; cbn [fst snd]. intros H small%Z.ltb_lt.
  pose proof (Z.log2_nonneg m).
  assert (few_bits : (m < 2 ^ - e)%Z).
  { destruct (Z_lt_le_dec 0 m); [apply Z.log2_lt_pow2; lia|].
    pose proof (Z.pow_pos_nonneg 2 (- e)); lia. }
  apply IZR_lt in few_bits. rewrite two_to_whole in few_bits by lia.
  assert (two_to (- e) * two_to e = 1) by now rewrite <- two_to_add, Z.add_opp_diag_l.
  pose proof (two_to_positive e). pose proof (Rle_abs r). nra.
Qed.

Lemma above_squarings x r k : bounds_above x r -> bounds_above (up_squarings x k) (r ^ Pos.to_nat k).
Proof.
  intro H. induction k as [k IH|k IH|]; cbn [up_squarings].
  - replace (Pos.to_nat k~1) with (S (Pos.to_nat k + Pos.to_nat k)) by lia.
    cbn [pow]. rewrite pow_add. auto using above_times.
  - replace (Pos.to_nat k~0) with (Pos.to_nat k + Pos.to_nat k)%nat by lia.
    rewrite pow_add. auto using above_times.
  - now rewrite Pos2Nat.inj_1, pow_1.
Qed.

Lemma above_power r k : bounds_above (up_power r k) (Q2R r ^ k).
Proof.
  unfold up_power. rewrite <- (Nnat.Nat2N.id k) at 2.
  destruct (N.of_nat k); [apply above_one|apply above_squarings, above_rational].
Qed.

(** 1 − y/h ≤ e^(−y/h). Invert that, and raise it to the power h. *)
Lemma exp_at_most_power y h : (0 < h)%nat -> 0 < 1 - y / INR h -> exp y <= (/ (1 - y / INR h)) ^ h.
Proof.
  intros Hh%lt_0_INR base.
  replace (exp y) with (exp (y / INR h) ^ h).
  - apply pow_incr. split; [apply Rlt_le, exp_pos|].
    rewrite <- (Rinv_inv (exp _)), <- exp_Ropp. apply Rinv_le_contravar; [easy|apply exp_ineq1_le].
  - rewrite <- Rpower_pow by apply exp_pos. unfold Rpower. rewrite ln_exp. f_equal; field; lra.
Qed.

Lemma times_exp_sound x r y : bounds_above x r -> times_exp_below_one x y = true -> r < exp (- Q2R y).
Proof.
  unfold times_exp_below_one, with_exp_below_one. generalize exp_parts; intros h H [base small]%andb_prop.
  apply Q_below_real in base.
  assert (product : r * exp (Q2R y) < 1).
  { eapply below_one_sound; [|exact small]. apply above_times; [easy|].
    eapply above_smaller; [apply above_squarings, above_rational|].
    split; [apply Rlt_le, exp_pos|]. revert base. to_reals.
    rewrite <- (positive_nat_Z h), <- INR_IZR_INZ. apply exp_at_most_power; lia. }
  pose proof (exp_pos (Q2R y)). rewrite exp_Ropp.
  apply Rmult_lt_reg_r with (exp (Q2R y)); [easy|]. rewrite Rinv_l; lra.
Qed.

Lemma above_products factor (f : nat -> R) :
  f O = 1 -> (forall i, f (S i) = f i * Q2R (factor (Z.of_nat (S i)))) ->
  forall k i, (i <= k)%nat -> bounds_above (up_products factor k (Z.of_nat k) (Z.of_nat i)) (f i).
Proof.
  intros first next. induction k as [|k IH]; intros i Hi; cbn [up_products].
  - replace i with O by lia. rewrite first. apply above_one.
  - replace (Z.of_nat (S k) - 1)%Z with (Z.of_nat k) by lia.
    destruct (Z.eqb_spec (Z.of_nat i) (Z.of_nat (S k))); [|apply IH; lia].
    replace i with (S k) by lia. rewrite next. now apply above_scale, IH.
Qed.

Lemma above_fact size i : (i <= size)%nat -> bounds_above (up_fact (factorials_to size) i) (INR (fact i)).
Proof.
  apply (above_products inject_Z (fun i => INR (fact i))); [easy|].
  intro k. rewrite fact_simpl, mult_INR, Q2R_inject, <- INR_IZR_INZ. ring.
Qed.

Lemma above_over_fact size i :
  (i <= size)%nat -> bounds_above (up_over_fact (factorials_to size) i) (/ INR (fact i)).
Proof.
  apply (above_products (fun i => / inject_Z i)%Q (fun i => / INR (fact i))); [apply Rinv_1|].
  intro k. to_reals. rewrite fact_simpl, mult_INR, Rinv_mult, <- INR_IZR_INZ. ring.
Qed.

Lemma above_choose size a j :
  (j <= a <= size)%nat -> bounds_above (up_choose (factorials_to size) a j) (C a j).
Proof.
  intro H. unfold C, Rdiv. rewrite Rinv_mult.
  apply above_times; [apply above_fact|apply above_times; apply above_over_fact]; lia.
Qed.

Lemma above_over_choose size a j :
  (j <= a <= size)%nat -> bounds_above (up_over_choose (factorials_to size) a j) (/ C a j).
Proof.
  intro H. unfold C, Rdiv. rewrite Rinv_mult, Rinv_inv.
  apply above_times; [apply above_over_fact|apply above_times; apply above_fact]; lia.
Qed.
