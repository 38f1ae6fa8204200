(** Method continuous. Given the train-test set z, each tree acts on z like one that is built from Lemma B's
    options. Those weigh at most 1, so all of them generalise to the ghost rows, but for a chance of δ/2.
    The binomial median lifts that to the true risk. *)

From Coq Require Import Classical.
Require Import Lemma3 TreeWeights TreeCuts PaperPubs IidGapValue.

Lemma continuous_split_nonnegative d n' k : 0 <= continuous_split d n' k.
Proof.
  pose proof (inv_pos (2 * d * (k + n' + 1))) as H; rewrite !mult_INR, !plus_INR in H.
  unfold continuous_split; change (INR 2) with 2 in H; change (INR 1) with 1 in H; lra.
Qed.

Theorem tree_ghosts_holds : tree_ghosts.
Proof.
  intros d n' N k few%le_INR; rewrite plus_INR in few; pose proof (pos_INR N); pose proof (inv_pos d).
  unfold continuous_split, Rdiv; rewrite !Rinv_mult; change (INR 0) with 0.
  assert (/ (INR k + INR n' + 1) <= / (INR N + 0 + 1)) by (apply Rinv_le_contravar; lra).
  nra.
Qed.

Lemma filter_permutes {A} (keep : A -> bool) l l' :
  Permutation l l' -> Permutation (filter keep l) (filter keep l').
Proof. induction 1; simpl; repeat destruct (keep _); eauto using Permutation. Qed.

Lemma errors_agree {Z} (e e' : Z -> bool) sample :
  (forall x, In x sample -> e x = e' x) -> errors e sample = errors e' sample.
Proof. induction sample as [|x rest IH]; simpl; intro same; [easy|rewrite same, IH; auto]. Qed.

Section Patterns.
  Context {X : Type} (C : nat) (columns : list (Column X)).
  Implicit Types (z train test : list (X * nat)) (T : Tree (X -> bool)).

  Notation d := (length columns).
  Notation wrong := (tree_wrong (fun (σ : X -> bool) x => σ x)).
  Notation standard := (from_options C sent_by (split_options columns)).
  Let price z (_ : X -> bool) := continuous_split d 0 (length z).
  Let w_z := tree_weight C sent_by price.

  Lemma node_price_nonnegative z σ : 0 <= price z σ.
  Proof. apply continuous_split_nonnegative. Qed.

  Lemma node_price_total z : sum (split_options columns z) (price z) <= 1.
  Proof.
    pose proof (continuous_split_nonnegative d 0 (length z)).
    unfold price; rewrite sum_const.
    eapply Rle_trans; [apply Rmult_le_compat_r; [easy|apply le_INR, few_options]|].
    eapply Rle_trans; [right|apply (count_times_inverse (2 * d * (length z + 1)))].
    unfold continuous_split, Rdiv; rewrite !mult_INR, plus_INR, Rplus_0_r, Rmult_1_l; reflexivity.
  Qed.

  Lemma node_counts_length T : forall z, length (node_counts T z) = tree_size T.
  Proof. induction T; intro z; [easy|rewrite node_size; simpl; now rewrite app_length, IHT1, IHT2]. Qed.

  Lemma continuous_is_tree_weight z T : continuous_weight C d 0 (node_counts T z) = w_z z T.
  Proof.
    unfold continuous_weight, w_z, tree_weight; rewrite node_counts_length, frame_times_splits; f_equal.
    revert z; induction T as [|σ l IHl r IHr]; intro z; [simpl; lra|].
    rewrite leaves_of_node; cbn [node_counts fold_right choice_product].
    rewrite product_over_app, <- IHl, <- IHr; unfold price; ring.
  Qed.

  Lemma standard_tree T : is_tree C (is_split columns) T -> forall z, exists T',
    standard z T' /\ tree_pattern z T' = tree_pattern z T /\ node_counts T' z = node_counts T z /\
    forall point, In point z -> wrong T' point = wrong T point.
  Proof.
    induction T as [class|σ l IHl r IHr]; intros valid z; [now exists (Leaf class)|].
    destruct valid as (split & Hl & Hr), (option_stands_for columns z σ split) as (τ & listed & same).
    destruct (IHl Hl (sent_by σ true z)) as (l' & ? & pattern_l & counts_l & wrong_l).
    destruct (IHr Hr (sent_by σ false z)) as (r' & ? & pattern_r & counts_r & wrong_r).
    exists (Node τ l' r'); simpl.
    rewrite <- !(agree_sent z σ τ _ same), pattern_l, pattern_r, counts_l, counts_r; repeat split; [easy..|].
    intros point member; rewrite <- (same point member).
    destruct (σ (fst point)) eqn:side; [apply wrong_l|apply wrong_r]; apply filter_In; now rewrite side.
  Qed.

  Lemma standard_trees z trees : (forall T, In T trees -> is_tree C (is_split columns) T) ->
    exists trees', (forall T, In T trees' -> standard z T) /\
      map (tree_pattern z) trees' = map (tree_pattern z) trees /\
      map (fun T => node_counts T z) trees' = map (fun T => node_counts T z) trees.
  Proof.
    induction trees as [|T rest IH]; simpl; intro valid; [now exists []|].
    destruct IH as (rest' & ? & ? & ?); [auto|].
    destruct (standard_tree T (valid T (or_introl eq_refl)) z) as (T' & ? & ? & ? & _).
    exists (T' :: rest'); simpl; repeat split; [intros ? [<-|]; auto|congruence..].
  Qed.

  (** N_v ≤ n_v + n′ at each split, so w(T) ≤ w_z(T). *)
  Lemma ghosts_are_covered n' T : forall z train test,
    Permutation z (train ++ test) -> (length test <= n')%nat ->
    0 <= fold_right (fun k p => continuous_split d n' k * p) 1 (node_counts T train)
      <= fold_right (fun k p => continuous_split d 0 k * p) 1 (node_counts T z).
  Proof.
    induction T as [|σ l IHl r IHr]; intros z train test same few; simpl; [lra|].
    assert (below : forall side,
              Permutation (sent_by σ side z) (sent_by σ side train ++ sent_by σ side test))
      by (intro; unfold sent_by; rewrite <- filter_app; now apply filter_permutes).
    assert (fewer : forall side, (length (sent_by σ side test) <= n')%nat).
    { intro; eapply Nat.le_trans; [|exact few]; clear; induction test; simpl; [|destruct eqb; simpl]; lia. }
    destruct (IHl _ _ _ (below true) (fewer true)), (IHr _ _ _ (below false) (fewer false)).
    apply Permutation_length in same; rewrite app_length in same.
    rewrite !product_over_app; split; [auto using Rmult_le_pos, continuous_split_nonnegative|].
    apply Rmult_le_compat; auto using Rmult_le_pos, continuous_split_nonnegative, Rmult_le_compat.
    apply tree_ghosts_holds; lia.
  Qed.

  Lemma patterns_are_light : forall z trees,
    let w T := continuous_weight C d 0 (node_counts T z) in
    NoDup (map (tree_pattern z) trees) -> (forall T, In T trees -> is_tree C (is_split columns) T) ->
    sum trees w <= 1 /\ forall s, (forall T, In T trees -> tree_size T = s) -> sum trees w <= t s.
  Proof.
    intros z trees w distinct valid.
    destruct (standard_trees z trees valid) as (trees' & options & patterns & counts).
    rewrite <- patterns in distinct; apply NoDup_map_inv in distinct.
    unfold w; rewrite <- (sum_of_map (fun T => node_counts T z)), <- counts, sum_of_map.
    rewrite (sum_agree _ _ _ (fun T _ => continuous_is_tree_weight z T)).
    split; [now apply (trees_of_all_sizes _ _ _ _ node_price_nonnegative node_price_total)|].
    intros s size; apply (trees_of_one_size _ _ _ _ node_price_nonnegative node_price_total); [easy..|].
    intros T' member%(in_map (fun T => node_counts T z)); rewrite counts in member.
    apply in_map_iff in member as (T & same & member).
    rewrite <- (node_counts_length T' z), <- same, node_counts_length; auto.
  Qed.

  Context (n n' : nat) (G : Gap) (δ : R) (assumptions : continuous_assumptions n n' G δ).

  (** Some tree's error rate on the ghost rows is above its b(T). *)
  Definition some_tree_overfits (s : list (X * nat) * list (X * nat)) : Prop :=
    exists T δ_T, is_tree C (is_split columns) T /\
      0 < δ_T <= continuous_weight C d n' (node_counts T (fst s)) * δ / 2 /\
      G (errors (wrong T) (fst s)) δ_T < error_rate (wrong T) (snd s) - error_rate (wrong T) (fst s).

  Lemma trees_given_z z : length z = (n + n')%nat -> Pr (random_split z n) some_tree_overfits <= δ / 2.
  Proof.
    destruct assumptions as (_ & pub & monotone & Hδ); intro size.
    pose proof (trees_of_all_sizes C sent_by _ _ node_price_nonnegative node_price_total z) as light.
    fold w_z in light.
    assert (at_most_1 : forall T, standard z T -> δ / 2 * w_z z T <= 1).
    { intros T options; enough (sum [T] (w_z z) <= 1) by (simpl in *; nra).
      apply light; [now repeat constructor|now intros ? [<-|[]]]. }
    eapply Rle_trans; [|apply (weighted_union (random_split z n)
      (fun T => standard z T /\ 0 < δ / 2 * w_z z T) (fun T => δ / 2 * w_z z T)
      (fun T '(train, test) =>
         G (errors (wrong T) train) (δ / 2 * w_z z T)
         < error_rate (wrong T) test - error_rate (wrong T) train)
      (δ / 2) (finite_split z n))].
    - apply (split_le_sized z n n'); [easy|]; intros train test sums _ ghosts.
      assert (same : Permutation z (train ++ test))
        by (apply same_sums_permutation; intro; now rewrite sum_of_app).
      apply indicator_le; intros (T & δ_T & valid & rounded & overfits); cbn [fst snd] in *.
      destruct (standard_tree T valid z) as (T' & options & _ & counts & alike).
      assert (heavier : continuous_weight C d n' (node_counts T train) <= w_z z T').
      { rewrite <- continuous_is_tree_weight, counts; unfold continuous_weight; rewrite !node_counts_length.
        apply Rmult_le_compat_l; [left; eapply frame_weight_positive, valid|].
        apply (ghosts_are_covered n' T z train test); [easy|lia]. }
      exists T'; split; [split; [easy|nra]|].
      unfold error_rate in *; rewrite !(errors_agree (wrong T') (wrong T))
        by (intros; apply alike, (Permutation_in _ (Permutation_sym same)), in_or_app; auto).
      eapply Rle_lt_trans; [|exact overfits]; apply monotone; [nra|auto].
    - intros T [options positive]; apply pub; auto.
    - intros l distinct all; rewrite sum_mul.
      specialize (light l distinct (fun T member => proj1 (all T member))); nra.
  Qed.
End Patterns.

Theorem tree_continuous_weights_holds : tree_continuous_weights.
Proof. exact (@patterns_are_light). Qed.

Theorem tree_continuous_weights_instance_holds : tree_continuous_weights_instance.
Proof.
  assert (allowed : forall w, is_split [Text (fun x => x)] (fun x => negb (x =? w)))
    by (intro w; eexists; split; [now left|left; now exists w]).
  split; [|split; [|split]].
  - intros σ [<-|[<-|[]]]; apply allowed.
  - repeat constructor; simpl; intuition discriminate.
  - intros T [<-|[<-|[]]]; (split; [apply allowed|simpl; lia]).
  - repeat constructor; simpl; intuition discriminate.
Qed.

Theorem tree_cuts_instance_holds : tree_cuts_instance.
Proof. exact tree_continuous_weights_instance_holds. Qed.

Theorem tree_continuous_holds : tree_continuous.
Proof.
  intros X D C n n' columns G δ assumptions.
  set (overfits s := indicator (some_tree_overfits C columns n' G δ s)).
  apply Rle_trans with (2 * iid D n (fun train => iid D n' (fun test => overfits (train, test)))).
  - unfold Pr; rewrite <- (mean_mul (E:=iid D n)); apply iid_le; intros train size.
    match goal with |- indicator ?fails <= _ => destruct (classic fails) as [failure|success] end.
    + rewrite indicator_true by exact failure.
      destruct failure as (T & δ_T & B & valid & rounded & reported & short).
      set (wrong := tree_wrong _ T) in *.
      eapply Rle_trans; [apply (test_rate_median D wrong n'), assumptions|].
      apply Rmult_le_compat_l; [lra|]; apply (Pr_le (iid D n')); intros test shown.
      exists T, δ_T; do 2 (split; [easy|]); cbn [fst snd]; fold wrong.
      pose proof (risk01 D wrong); unfold error_rate at 2; rewrite size.
      unfold continuous_bound, Rmin in reported; destruct Rle_dec in reported; lra.
    + rewrite indicator_false by exact success.
      apply Rmult_le_pos; [lra|apply mean_at_least; intro; apply indicator01].
  - rewrite <- (exchangeable D (n + n')) by easy.
    enough (iid D (n + n') (fun z => random_split z n overfits) <= δ / 2) by lra.
    rewrite <- (mean_const (E:=iid D (n + n')) (δ / 2)).
    apply iid_le; now apply trees_given_z.
Qed.

Theorem tree_continuous_instance_holds : tree_continuous_instance.
Proof.
  cbv delta [tree_continuous_instance]; intros T train δ_T.
  assert (level : δ_T = 1 / 769920).
  { unfold δ_T; change (node_counts T train) with [200%nat].
    unfold continuous_weight, frame_weight, continuous_split, catalan, t; cbn [length fold_right].
    rewrite !INR_IZR_INZ; simpl; field. }
  split; [split; [lia|split; [apply g_wor_holds; lia|split; [apply pub_monotone_holds; lia|lra]]]|].
  split; [split; [exists (Numeric Some); simpl; eauto|simpl; lia]|].
  split; [lra|].
  rewrite (errors_agree _ (fun _ => false)).
  - change (errors _ _) with O; rewrite level; eapply Rle_lt_trans; [apply Rmin_r|].
    assert (root : G_IID 1 O (1 / 769920) < 4) by (apply (G_IID_below _ _ _ 20); simpl; lra).
    unfold G_IID in root; simpl INR in root; rewrite Rmult_1_r in root.
    unfold G_WOR; rewrite !INR_IZR_INZ; simpl IZR; cbv zeta.
    pose proof (sqrt_pos (ln (1 / (1 / 769920)) / 2)); set (r := sqrt (ln _ / 2)) in *.
    replace (_ + 4 * _ * _) with ((2 * r) * (2 * r)) by field; rewrite sqrt_square; nra.
  - intros point [->%repeat_spec| ->%repeat_spec]%in_app_or; unfold T, threshold_split; simpl;
      destruct Rle_dec; easy || lra.
Qed.
