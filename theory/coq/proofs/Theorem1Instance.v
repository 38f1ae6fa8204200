(** Theorem 1 is not empty. All the mass is on the point (1, +1), so the first update ends all errors.
    If R_0 = 1 then δ_1 = 1/480, and the bound is (2·ln 480 + 1)/1000. *)

Require Import Theorem1.

Definition all_at {Z} (x : Z) : Distribution Z.
Proof. refine {| support := [x]; mass := fun _ => 1 |}; intros; simpl; lra. Defined.

Lemma iid_all_at {Z} (x : Z) n : forall f, iid (all_at x) n f = f (repeat x n).
Proof. induction n as [|n IH]; intro f; simpl; [|unfold one_point; simpl; rewrite IH]; lra. Qed.

Lemma mistakes_of_copies {Z} (c : Z -> bool) x n : filter c (repeat x n) = if c x then repeat x n else [].
Proof. induction n as [|n IH]; simpl; [|rewrite IH]; now destruct (c x). Qed.

Lemma uniform_on_copies {Z} (x : Z) n f : (0 < n)%nat -> uniform (repeat x n) f = f x.
Proof.
  intros positive%lt_0_INR; unfold uniform; rewrite repeat_length.
  replace (sum (repeat x n) f) with (INR n * f x); [field; lra|].
  clear positive; induction n; cbn [repeat sum]; rewrite ?S_INR; simpl; lra.
Qed.

Lemma output_without_errors n : INR n = 1000 -> output n (G_WOR n n O (1 / 480)) < 2 / 100.
Proof.
  intro size; unfold output, G_WOR; rewrite size; simpl (INR 0).
  replace (1 / (1 / 480)) with 480 by field.
  assert (0 < ln 480) by (rewrite <- ln_1; apply ln_increasing; lra).
  assert (ln 2 < 1) by (rewrite <- (ln_exp 1); apply ln_increasing; [|pose proof (exp_ineq1 1)]; lra).
  assert (log : ln 480 < ln (2 ^ 9)) by (apply ln_increasing; lra).
  rewrite ln_pow in log by lra; simpl in log.
  pose proof (sqrt_pos (ln 480 / 2)); pose proof (sqrt_sqrt (ln 480 / 2) ltac:(lra)).
  set (c := _ * sqrt (ln 480 / 2)).
  replace (c ^ 2 + 4 * _ * _) with (c ^ 2) by lra.
  rewrite sqrt_pow2; unfold c; nra.
Qed.

Theorem theorem_1_instance_holds : theorem_1_instance.
Proof.
  exists (all_at (1, 1)).
  assert (size : INR 1000 = 1000) by (rewrite INR_IZR_INZ; reflexivity).
  assert (some : (0 < 1000)%nat) by lia.
  revert size some; generalize 1000%nat; intros n size some.
  assert (before : filter (wrong line_perceptron 0) (repeat (1, 1) n) = repeat (1, 1) n).
  { rewrite mistakes_of_copies; simpl; destruct Rlt_dec; [lra|reflexivity]. }
  assert (after : errors (wrong line_perceptron (0 + 1 * 1)) (repeat (1, 1) n) = O).
  { rewrite <- mistakes_length, mistakes_of_copies; simpl; destruct Rlt_dec; [reflexivity|lra]. }
  unfold Pr, train_and_run, procedure; cbn [draw certainly iterates]; rewrite iid_all_at.
  change (start line_perceptron) with 0.
  rewrite <- mistakes_length, before, repeat_length.
  destruct n as [|k]; [lia|]; set (n := S k) in *.
  unfold ranks_up_to; cbn [draw certainly sum_below]; rewrite uniform_on_copies by exact some.
  rewrite indicator_true.
  - unfold rank_mass, l_bar; cbn [Nat.sub pow]; rewrite Rplus_0_l, !Rmult_1_r.
    pose proof (paper_bound_nonnegative n n n (first_level (t 0) (5 / 100))).
    apply Rdiv_lt_0_compat; nra.
  - eexists; split; [right; left; reflexivity|].
    unfold error_rate, output_at; cbn [classifier level].
    change (update line_perceptron 0 (1, 1)) with (0 + 1 * 1); rewrite after.
    replace (next_level _ _ _ _) with (1 / 480)
      by (unfold next_level, first_level, t, q; rewrite size; simpl; field).
    pose proof (output_without_errors n size); simpl (INR 0); lra.
Qed.
