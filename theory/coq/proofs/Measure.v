(** The measure μ of Eq. (2). The paths of k steps weigh at most t_k together, and each ends at one
    classifier. So μ is a sub-probability. The weight of a path is one term of μ, which gives μ′ ≤ μ and the
    finite bound. *)

From Coq Require Import Classical.
Require Export UnionBound.

Lemma at_most_one_equal {C} (x : C) set : NoDup set -> sum set (fun c => indicator (x = c)) <= 1.
Proof.
  induction 1 as [|c set new _ IH]; simpl; [lra|].
  destruct (classic (x = c)) as [->|other]; [|rewrite indicator_false by easy; lra].
  rewrite (sum_agree set _ (fun _ => 0)), sum_const.
  - pose proof (indicator01 (c = c)); lra.
  - intros c' member; apply indicator_false; now intros ->.
Qed.

(** Finitely many series may be added term by term. *)
Lemma sum_of_series {C} (term : C -> nat -> R) (s : C -> R) set :
  (forall c k, 0 <= term c k) -> (forall c, sums_to (term c) (s c)) ->
  forall b, (forall K, sum set (fun c => sum_below K (term c)) <= b) -> sum set s <= b.
Proof.
  intros positive sums; induction set as [|c set IH]; simpl; intros b H; [exact (H O)|].
  enough (s c <= b - sum set s) by lra.
  apply sums; intros _ [K ->].
  enough (sum set s <= b - sum_below K (term c)) by lra.
  apply IH; intro K'.
  specialize (H (max K K')).
  pose proof (partial_sums_rise (term c) K (max K K') (positive c) (Nat.le_max_l _ _)).
  enough (sum set (fun c => sum_below K' (term c))
          <= sum set (fun c => sum_below (max K K') (term c))) by lra.
  apply sum_le; intros; apply partial_sums_rise; [easy|lia].
Qed.

Lemma longer_path {C} (A : Choices C) k path c :
  In path (paths A k) -> In c (alternatives A (end_of A path)) -> In (c :: path) (paths A (S k)).
Proof.
  intros Hpath Hc; apply in_flat_map; exists path; split; [easy|].
  now apply (in_map (fun c => c :: path)).
Qed.

Section Weights.
  Context {C : Type} (A : Choices C) (proper : proper_weights A).

  Lemma product_of_q_nonnegative path : 0 <= product_of_q A path.
  Proof. induction path; simpl; [lra|apply Rmult_le_pos; [easy|apply proper]]. Qed.

  Lemma ending_nonnegative c path : 0 <= indicator (end_of A path = c) * product_of_q A path.
  Proof. apply Rmult_le_pos; [apply indicator01|apply product_of_q_nonnegative]. Qed.

  Lemma term_of_mu_nonnegative c k : 0 <= term_of_mu A c k.
  Proof. apply Rmult_le_pos; [apply proper|apply sum_pos, ending_nonnegative]. Qed.

  Lemma paths_total k : sum (paths A k) (product_of_q A) <= 1.
  Proof.
    induction k as [|k IH]; simpl; [lra|].
    rewrite sum_of_flat_map.
    eapply Rle_trans; [|exact IH].
    apply sum_le; intros path _.
    rewrite sum_of_map; simpl; rewrite sum_mul.
    rewrite <- Rmult_1_r; apply Rmult_le_compat_l; [apply product_of_q_nonnegative|apply proper].
  Qed.

  Lemma terms_total set k : NoDup set -> sum set (fun c => term_of_mu A c k) <= t_k A k.
  Proof.
    intro distinct; unfold term_of_mu.
    rewrite sum_mul, sum_exchange.
    rewrite <- Rmult_1_r; apply Rmult_le_compat_l; [apply proper|].
    eapply Rle_trans; [|apply (paths_total k)].
    apply sum_le; intros path _.
    rewrite (sum_agree _ _ (fun c => product_of_q A path * indicator (end_of A path = c))) by (intros; lra).
    rewrite sum_mul.
    pose proof (at_most_one_equal (end_of A path) set distinct).
    pose proof (product_of_q_nonnegative path); nra.
  Qed.

  Lemma partial_mu_total set K : NoDup set -> sum set (fun c => sum_below K (term_of_mu A c)) <= 1.
  Proof.
    intro distinct.
    apply Rle_trans with (sum_below K (t_k A)); [|apply proper].
    induction K as [|K IH]; simpl; [rewrite sum_const; lra|].
    rewrite sum_add.
    pose proof (terms_total set K distinct); lra.
  Qed.

  Lemma mu_exists : exists μ, is_mu A μ.
  Proof.
    enough (H : forall c, {s | sums_to (term_of_mu A c) s}).
    { exists (fun c => proj1_sig (H c)); intro c; apply proj2_sig. }
    intro c; apply completeness; [|now exists 0, O].
    exists 1; intros _ [K ->].
    pose proof (partial_mu_total [c] K (NoDup_cons c (@in_nil _ c) (NoDup_nil _))); simpl in *; lra.
  Qed.

  Context (μ : C -> R) (Hμ : is_mu A μ).

  Lemma mu_nonnegative c : 0 <= μ c.
  Proof. apply Hμ; now exists O. Qed.

  Lemma path_below_mu k path : In path (paths A k) -> t_k A k * product_of_q A path <= μ (end_of A path).
  Proof.
    intro member; set (c := end_of A path).
    apply Rle_trans with (sum_below (S k) (term_of_mu A c)); [|apply Hμ; now exists (S k)].
    pose proof (sumn_pos k _ (term_of_mu_nonnegative c)).
    enough (t_k A k * product_of_q A path <= term_of_mu A c k) by (simpl; lra).
    apply Rmult_le_compat_l; [apply proper|].
    eapply Rle_trans; [|exact (member_below_sum _ _ path (ending_nonnegative c) member)].
    cbv beta; rewrite indicator_true by reflexivity; lra.
  Qed.

  Lemma mu_bounds_weights c w :
    w = 0 \/
    (exists k path, In path (paths A k) /\ end_of A path = c /\ w = t_k A k * product_of_q A path) ->
    w <= μ c.
  Proof. intros [->|(k & path & member & <- & ->)]; [apply mu_nonnegative|now apply path_below_mu]. Qed.
End Weights.

Theorem measures_exist_holds : measures_exist.
Proof.
  intros C A proper.
  destruct (mu_exists A proper) as [μ Hμ].
  pose (largest c := completeness _ (ex_intro _ (μ c) (mu_bounds_weights A proper μ Hμ c))
                                    (ex_intro _ 0 (or_introl eq_refl))).
  exists μ, (fun c => proj1_sig (largest c)); split; [easy|].
  intro c; exact (proj2_sig (largest c)).
Qed.

Theorem eq_2_total_holds : eq_2_total.
Proof.
  intros C A μ proper Hμ; split; [now apply mu_nonnegative with A|].
  intros set distinct.
  apply (sum_of_series (term_of_mu A)); [now apply term_of_mu_nonnegative|easy|].
  intro K; now apply partial_mu_total.
Qed.

Theorem mu_prime_below_holds : mu_prime_below.
Proof. intros C A μ μ' proper Hμ Hμ' c; apply Hμ'; exact (mu_bounds_weights A proper μ Hμ c). Qed.

(** If the bound from a path's weight fails, so does the bound from μ, and Lemma 2 applies. *)
Theorem finite_bound_holds : finite_bound.
Proof.
  intros Ω C P B A δ pubs falling proper Hδ.
  destruct (mu_exists A proper) as [μ Hμ].
  pose proof (eq_2_total_holds C A μ proper Hμ) as total.
  eapply Rle_trans; [|exact (lemma_2_holds Ω C P B μ δ pubs total Hδ)].
  apply Pr_le; [apply pubs|].
  intros ω (k & path & member & positive & below); exists (end_of A path).
  pose proof (path_below_mu A proper μ Hμ k path member).
  pose proof (mass_at_most_1 μ (end_of A path) total).
  split; [nra|].
  eapply Rle_lt_trans; [|exact below].
  apply falling; nra.
Qed.

(** The paper's t_j telescope. *)
Lemma t_above_0 j : 0 < t j.
Proof. pose proof (pos_INR j); apply Rdiv_lt_0_compat; nra. Qed.

Lemma t_telescopes K : sum_below K t = 1 - / (INR K + 1).
Proof.
  induction K as [|K IH]; [simpl; field|].
  cbn [sum_below]; rewrite IH, S_INR.
  pose proof (pos_INR K); unfold t; field; lra.
Qed.

Lemma t_total K : sum_below K t <= 1.
Proof. rewrite t_telescopes; pose proof (RinvN_pos K); lra. Qed.

Theorem step_weights_holds : step_weights.
Proof.
  split; [intros _ [K ->]; apply t_total|].
  intros b above; apply Rnot_lt_le; intro short.
  destruct (archimed_cor1 (1 - b)) as ([|K] & small & positive); [lra|lia|].
  specialize (above _ (ex_intro _ K eq_refl)).
  rewrite t_telescopes in above; rewrite S_INR in small; lra.
Qed.
