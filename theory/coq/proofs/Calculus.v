(** Facts about exp, ln and derivatives that the standard library lacks. *)

From Coq Require Import Reals Lra Psatz.
Open Scope R_scope.

Lemma exp_le x y : x <= y -> exp x <= exp y.
Proof. intros [H| ->]; [left; now apply exp_increasing|lra]. Qed.

Lemma exp_of_minus_log δ : 0 < δ -> exp (- ln (1 / δ)) = δ.
Proof.
  intro H. unfold Rdiv.
  now rewrite Rmult_1_l, ln_Rinv, Ropp_involutive, exp_ln.
Qed.

Lemma log_inverse_falls δ₁ δ₂ : 0 < δ₁ <= δ₂ -> ln (1 / δ₂) <= ln (1 / δ₁).
Proof.
  intros [H [Less| ->]]; [|lra].
  unfold Rdiv. rewrite !Rmult_1_l, !ln_Rinv by lra.
  pose proof (ln_increasing δ₁ δ₂ H Less). lra.
Qed.

Lemma log_inverse_nonnegative δ : 0 < δ <= 1 -> 0 <= ln (1 / δ).
Proof.
  intros H%log_inverse_falls.
  replace (1 / 1) with 1 in H by lra.
  now rewrite ln_1 in H.
Qed.

Lemma divide_le x y d : 0 < d -> x <= y -> x / d <= y / d.
Proof. intros H. apply Rmult_le_compat_r. left. now apply Rinv_0_lt_compat. Qed.

(** By the mean value theorem. *)
Lemma rises f f' x :
  0 <= x -> (forall y, 0 <= y -> derivable_pt_lim f y (f' y)) -> (forall y, 0 <= y -> 0 <= f' y) ->
  f 0 <= f x.
Proof.
  intros [H| <-] Slope Sign; [|lra].
  destruct (MVT_cor2 f f' 0 x H) as (c & Mean & Between); [intros; apply Slope; lra|].
  specialize (Sign c). nra.
Qed.

Lemma derivative_is f x l l' : derivable_pt_lim f x l -> l = l' -> derivable_pt_lim f x l'.
Proof. now intros H <-. Qed.

(** The rules of differentiation. Where a denominator or a logarithm needs a sign, lra must find it. *)
Ltac differentiate :=
  lazymatch goal with
  | |- derivable_pt_lim (fun _ => ?c) _ _ => apply (derivable_pt_lim_const c)
  | |- derivable_pt_lim (fun y => y) _ _ => apply derivable_pt_lim_id
  | |- derivable_pt_lim (fun y => @?f y + @?g y) _ _ => eapply (derivable_pt_lim_plus f g); differentiate
  | |- derivable_pt_lim (fun y => @?f y - @?g y) _ _ => eapply (derivable_pt_lim_minus f g); differentiate
  | |- derivable_pt_lim (fun y => @?f y * @?g y) _ _ => eapply (derivable_pt_lim_mult f g); differentiate
  | |- derivable_pt_lim (fun y => @?f y / @?g y) _ _ =>
      eapply (derivable_pt_lim_div f g); [differentiate|differentiate|lra]
  | |- derivable_pt_lim (fun y => exp y) _ _ => apply derivable_pt_lim_exp
  | |- derivable_pt_lim (fun y => ln (@?f y)) _ _ =>
      eapply (derivable_pt_lim_comp f ln); [differentiate|apply derivable_pt_lim_ln; lra]
  end.

Ltac check_derivative := eapply derivative_is; [differentiate|unfold Rsqr; field; lra].

(** The logarithmic mean of v and v + s is at most their arithmetic mean. *)
Lemma log_grows v s : 0 < v -> 0 <= s -> 2 * s / (2 * v + s) <= ln (v + s) - ln v.
Proof.
  intros Hv Hs. set (f y := ln (v + y) - 2 * y / (2 * v + y)).
  enough (Rise : f 0 <= f s) by (unfold f in Rise; rewrite Rplus_0_r in Rise; lra).
  apply (rises f (fun y => Rsqr (y / (2 * v + y)) / (v + y))); auto; intros y Hy.
  - unfold f. check_derivative.
  - apply Rle_mult_inv_pos; [apply Rle_0_sqr|lra].
Qed.
