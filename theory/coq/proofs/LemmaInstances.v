(** Cases that meet the hypotheses of Lemmas 1 to 3, Corollary 1, the finite bound and the invariant. *)

Require Export PaperPubs Corollary1 Invariant.

Theorem finite_bound_instance_holds : finite_bound_instance.
Proof.
  assert (proper : proper_weights rise_by_1_or_2).
  { repeat split; simpl; intros; [left; apply t_above_0|apply t_total|lra..]. }
  split; [apply (split_pubs _ _ _ 50 50); [apply seq_length|apply g_wor_holds; lia]|].
  split; [apply split_pubs_fall, pub_monotone_holds; lia|].
  split; [easy|].
  destruct (measures_exist_holds _ _ proper) as (μ & μ' & Hμ & Hμ').
  exists μ, μ'; split; [easy|]; split; [easy|].
  split; [exact (eq_2_total_holds _ _ _ proper Hμ)|].
  pose proof (path_below_mu _ proper μ Hμ O [] (or_introl eq_refl)) as start.
  simpl in start; unfold t in start; simpl in start; lra.
Qed.

Theorem corollary_1_instance_holds : corollary_1_instance.
Proof.
  split; [|split; [apply t_above_0|split; [apply t_total|]]].
  - intros z train c heads (test & size & _ & same).
    apply (in_map (fun x => S (max c x))), (Permutation_in _ (Permutation_sym same)), in_or_app.
    left; apply nth_In; destruct heads; lia.
  - split; [apply g_wor_holds|apply pub_monotone_holds]; lia.
Qed.

Theorem lemma_3_instance_holds : lemma_3_instance.
Proof.
  assert (law : IsLaw (with_chance (1 / 2) (certainly true) (certainly false))).
  { apply (Ex_mix (certainly true) (certainly false)); [lra|apply Ex_ret..]. }
  split; [easy|].
  apply microchoice_gap_is_a_pub; [exact corollary_1_instance_holds|easy|lra].
Qed.

Lemma gap_of_one_point m δ : 0 <= G_WOR 1 1 m δ.
Proof.
  unfold G_WOR; cbv zeta; simpl (INR 1).
  set (c := _ * sqrt (_ / 2)).
  assert (0 <= c) by (apply Rmult_le_pos; [lra|apply sqrt_pos]).
  pose proof (sqrt_pos (c ^ 2 + 4 * (1 + 1) * (INR m / 1))); nra.
Qed.

Theorem invariant_instance_holds : invariant_instance.
Proof.
  set (M c := [c + 1; c + 2]%nat); set (π c c' := (c' - c)%nat).
  assert (ranked : forall c, map (π c) (M c) = seq 1 (length (M c))).
  { intro c; unfold π; simpl; f_equal; [|f_equal]; lia. }
  pose proof (precedence_is_proper [2%nat] [2%nat] M π (fun j => j) (le_n 1) (le_n 1) ranked) as proper.
  destruct (measures_exist_holds _ _ proper) as (μ & μ' & Hμ & Hμ'); exists μ, μ'.
  split; [auto|]; split; [auto|]; split; [lra|].
  split; [apply pub_monotone_holds; lia|].
  do 3 (split; [assumption|]).
  intros j _; split.
  - split; [left|intros _]; lia.
  - unfold within_pub; rewrite Rminus_diag_eq by easy; apply gap_of_one_point.
Qed.
