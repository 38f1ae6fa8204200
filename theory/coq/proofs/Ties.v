(** The rounding error of a sum of N terms, in any order.

    With u = 2⁻⁵³, η = 2⁻¹⁰⁷⁵ and S the sum of the terms' sizes, it is at most (5/4)·u·N·S + η·N². Each part
    of an addition has fewer than N terms, which leaves room for one more rounding. *)

Require Import Expectation Extension_Ties.

Definition sum_error_bound (count size : R) : R := 5 / 4 * / 2 ^ 53 * count * size + / 2 ^ 1075 * count ^ 2.

Lemma term_sum_app {A} (l₁ l₂ : list A) f : sum (l₁ ++ l₂) f = sum l₁ f + sum l₂ f.
Proof. induction l₁; simpl; lra. Qed.

Lemma term_sum_permuted {A} (l l' : list A) f : Permutation l l' -> sum l f = sum l' f.
Proof. induction 1; simpl; lra. Qed.

Lemma term_sum_size terms : Rabs (sum terms id) <= sum terms Rabs.
Proof.
  induction terms as [|x terms IH]; simpl; [rewrite Rabs_R0; lra|].
  pose proof (Rabs_triang x (sum terms id)). unfold id at 1. lra.
Qed.

Lemma float_sum_has_terms terms r : float_sum terms r -> 1 <= INR (length terms).
Proof.
  induction 1 as [| | | terms terms' r <-%Permutation_length]; try (simpl; lra).
  rewrite app_length, plus_INR. lra.
Qed.

(** A part with a terms, in an addition whose other part has b terms. *)
Lemma sum_error_bound_grows a b size : 1 <= a <= 2 ^ 36 -> 1 <= b -> 0 <= size ->
  (1 + / 2 ^ 53) * sum_error_bound a size + / 2 ^ 53 * size + / 2 ^ 1075 / 2
  <= 5 / 4 * / 2 ^ 53 * (a + b) * size + / 2 ^ 1075 * (a * (a + b)).
Proof.
  intros Ha Hb Hsize. unfold sum_error_bound.
  assert (Hη : 0 < / 2 ^ 1075) by lra. revert Hη. generalize (/ 2 ^ 1075). intros η Hη.
  assert (Hrelative : (1 + / 2 ^ 53) * (5 / 4) * a + 1 <= 5 / 4 * (a + b)) by lra.
  assert (Hsquare : a * a <= a * 2 ^ 36) by (apply Rmult_le_compat_l; lra).
  assert (Hcross : a * 1 <= a * b) by (apply Rmult_le_compat_l; lra).
  assert (Habsolute : (1 + / 2 ^ 53) * a ^ 2 + / 2 <= a * (a + b)) by lra.
  apply (Rmult_le_compat_l size) in Hrelative; [|assumption].
  apply (Rmult_le_compat_l η) in Habsolute; lra.
Qed.

Lemma float_sum_error terms r : float_sum terms r -> INR (length terms) <= 2 ^ 36 ->
  Rabs (r - sum terms id) <= sum_error_bound (INR (length terms)) (sum terms Rabs).
Proof.
  induction 1 as [x | x r Hround | terms₁ terms₂ r₁ r₂ r H₁ IH₁ H₂ IH₂ Hround | terms terms' r Hperm _ IH].
  - intros _. unfold sum_error_bound, id. cbn [sum length INR].
    replace (x - (x + 0)) with 0 by ring. rewrite Rabs_R0. pose proof (Rabs_pos x). lra.
  - intros _. unfold sum_error_bound, rounds_to, id in *. cbn [sum length INR].
    rewrite !Rplus_0_r. pose proof (Rabs_pos x). lra.
  - rewrite app_length, plus_INR, !term_sum_app. intro Hcount.
    apply float_sum_has_terms in H₁, H₂.
    specialize (IH₁ ltac:(lra)). specialize (IH₂ ltac:(lra)).
    pose proof (term_sum_size terms₁). pose proof (term_sum_size terms₂).
    set (a := INR (length terms₁)) in *. set (b := INR (length terms₂)) in *.
    pose proof (sum_error_bound_grows a b (sum terms₁ Rabs) ltac:(lra) H₂ (sum_pos _ _ Rabs_pos)).
    pose proof (sum_error_bound_grows b a (sum terms₂ Rabs) ltac:(lra) H₁ (sum_pos _ _ Rabs_pos)).
    set (s₁ := sum terms₁ id) in *. set (s₂ := sum terms₂ id) in *.
    assert (Rabs (r₁ + r₂) <= Rabs (r₁ - s₁) + Rabs (r₂ - s₂) + Rabs s₁ + Rabs s₂)
      by (clear; split_Rabs; lra).
    assert (Rabs (r - (s₁ + s₂)) <= Rabs (r - (r₁ + r₂)) + Rabs (r₁ - s₁) + Rabs (r₂ - s₂))
      by (clear; split_Rabs; lra).
    unfold rounds_to in Hround. unfold sum_error_bound at 1. lra.
  - now rewrite <- (Permutation_length Hperm), <- !(term_sum_permuted _ _ _ Hperm).
Qed.

Lemma used_products_sum pairs f : f 0 = 0 ->
  sum (used_products pairs) f = sum pairs (fun '(w, x) => f (w * x)).
Proof.
  intro Hf. induction pairs as [|[w x] pairs IH]; [reflexivity|].
  simpl. rewrite term_sum_app, IH.
  destruct (Req_EM_T w 0) as [->|]; simpl; rewrite ?Rmult_0_l; lra.
Qed.

Theorem float_score_error_holds : float_score_error.
Proof.
  intros pairs b score [Hcount Hsum].
  apply float_sum_error in Hsum; cbn [length sum] in *; rewrite S_INR in *; [|assumption].
  unfold exact_score, tie_allowance.
  rewrite <- (used_products_sum pairs Rabs Rabs_R0), (Rplus_comm _ b).
  rewrite (used_products_sum pairs id eq_refl) in Hsum. eapply Rle_lt_trans; [exact Hsum|].
  pose proof (pos_INR (length (used_products pairs))) as Hk.
  pose proof (sum_pos (used_products pairs) _ Rabs_pos). pose proof (Rabs_pos b).
  set (k := INR (length (used_products pairs))) in *.
  assert (0 <= k * (sum (used_products pairs) Rabs + Rabs b)) by (apply Rmult_le_pos; lra).
  assert ((k + 1) ^ 2 <= (2 ^ 36) ^ 2) by (apply pow_incr; lra).
  unfold sum_error_bound. lra.
Qed.

Theorem perceptron_ties_holds : perceptron_ties.
Proof.
  intros pairs b score y Herror%float_score_error_holds Hy Hclear.
  destruct Hy as [-> | ->]; split_Rabs; lra.
Qed.

Theorem perceptron_ties_instance_holds : perceptron_ties_instance.
Proof.
  assert (Hused : used_products [(1, 1); (0, 5)] = [1 * 1]).
  { simpl. destruct (Req_EM_T 1 0), (Req_EM_T 0 0); (reflexivity || lra). }
  unfold perceptron_ties_instance, is_float_score, tie_allowance, exact_score.
  cbv zeta. rewrite Hused. cbn [sum length INR]. repeat split.
  - lra.
  - apply (rounded_addition [_] [_] _ _ _ (fused_term _) (fused_term _)).
    unfold rounds_to. split_Rabs; lra.
  - rewrite !Rabs_pos_eq; lra.
Qed.
