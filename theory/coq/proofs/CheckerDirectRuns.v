(** A line that the checker accepts passes the binomial test at its method's exact level. So its bound is at least
    that of the exact PUB, of which the methods' theorems speak. *)

From Coq Require Import QArith.
Require Export CheckerGhostRuns.
Require Import Measure InvertedPubs TreeWeights Binned.
Open Scope R_scope.

Lemma covered_line_passes n δ line B : line_covers n (binomial_test n) δ line B ->
  0 < δ /\ binomial_test n (line_errors line) δ (B - INR (line_errors line) / INR n).
Proof. intros [paid passes]; pose proof (exp_pos (- Q2R (line_L line))); split; [lra|auto]. Qed.

Lemma one_line_seldom_misleads {Z} (D : Distribution Z) wrong n ε : (0 < n)%nat -> 0 <= ε ->
  Pr (iid D n) (fun rows => exists line,
    line_covers n (binomial_test n) ε line (Q2R (line_bound line)) /\ is_false_line D wrong rows line) <= ε.
Proof.
  intros Hn [positive|<-].
  2:{ right; apply (Pr_impossible (iid D n)); intros rows (line & [? _]%covered_line_passes & _); lra. }
  destruct (Rle_lt_dec ε 1); [|unfold Pr; apply mean_at_most; intro; eapply Rle_trans; [apply indicator01|lra]].
  destruct (pub_binomial_holds n Hn) as (G & infimum & level & _).
  eapply Rle_trans; [|apply (level (risk D wrong) ε (risk01 _ _)); lra].
  unfold Pr; rewrite <- cnt_binomial; apply mean_le; intro rows; apply indicator_le.
  intros (line & [_ passes]%covered_line_passes & <- & short). apply infimum in passes; lra.
Qed.

Theorem fixed_accepted_holds : fixed_accepted.
Proof.
  intros Z D fit k n δ candidates Hn Hδ%Rlt_le; apply given_the_fitting_part; intro fitting.
  eapply Rle_trans; [|apply (union_of_equal_shares (iid D n) candidates); [exact Hδ|intro i]].
  2: apply (one_line_seldom_misleads D (fit fitting i) n _ Hn), equal_shares, Hδ.
  apply (Pr_le (iid D n)); intros counted (i & line & ? & ?%fixed_checker_holds & ?); eauto.
Qed.

Lemma more_classes_weigh_less {X} named C (bins : Bins X) T : is_tree named (is_cut bins) T -> (named <= C)%nat ->
  binned_tree_weight C bins T <= binned_tree_weight named bins T.
Proof.
  intros valid more%le_INR. assert (some : 0 < INR named) by (apply lt_0_INR; induction T; simpl in valid; [lia|tauto]).
  unfold binned_tree_weight, binned_weight, frame_weight. apply Rmult_le_compat_r.
  - induction (map _ _) as [|k cuts IH]; simpl; [lra|]. apply Rmult_le_pos; [|easy].
    unfold binned_split, Rdiv; rewrite <- mult_INR, Rmult_1_l; apply inv_pos.
  - apply Rmult_le_compat_l; [left; apply Rdiv_lt_0_compat; [apply t_above_zero|apply catalan_positive]|].
    apply Rinv_le_contravar; [now apply pow_lt|apply pow_incr; lra].
Qed.

Theorem binned_accepted_holds : binned_accepted.
Proof.
  intros X D bins number named k n δ Hn Hδ; apply given_the_fitting_part; intro pilot.
  set (w := binned_tree_weight (named pilot) (bins pilot)).
  eapply Rle_trans;
    [|eapply (weighted_union (iid D n) (is_tree (named pilot) (is_cut (bins pilot))) (fun T => Q2R δ * w T) _ _
                (finite_iid D n))].
  2:{ intros T positive%binned_weight_positive.
      apply (one_line_seldom_misleads D
               (fun point => tree_wrong (cut_left (bins pilot)) T (fst point, number pilot (snd point))) n _ Hn).
      unfold w; nra. }
  - apply (Pr_le (iid D n)); intros counted (T & valid & C & line & more & [paid passes]%binned_checker_holds & ?).
    exists T; split; [easy|]; exists line; split; [split; [|easy]|easy].
    apply (more_classes_weigh_less _ _ _ _ valid) in more. fold w in more. unfold binned_tree_weight in more. nra.
  - intros trees distinct valid; rewrite sum_mul.
    destruct (tree_binned_weights_holds X _ _ trees distinct valid) as [light _]; fold w in light; nra.
Qed.

(** One PUB for each number of rows. Only finitely many have to be chosen. *)
Lemma exact_pubs_up_to n :
  exists G, iid_pubs G /\ forall u, (1 <= u <= n)%nat -> is_infimum (binomial_test u) (G u).
Proof.
  induction n as [|n (G & pubs & exact)]; [exists G_IID; split; [exact PaperPubs.g_iid_holds|lia]|].
  destruct (pub_binomial_holds (S n) (Nat.lt_0_succ n)) as (last & ? & ? & _).
  exists (fun u => if Nat.eq_dec u (S n) then last else G u).
  split; intros u ?; destruct Nat.eq_dec as [->|]; auto. apply exact; lia.
Qed.

Lemma few_rows_are_untouched {Z C} (L : Learner Z C) train probes : forall j c V last rows,
  probe L train probes j c V = Some (last, rows) -> (length rows <= length train)%nat.
Proof.
  assert (few : forall V i, (length (rows_outside V i train) <= length train)%nat).
  { intro V; induction train as [|x rest IH]; intro i; simpl; [|specialize (IH (S i)); destruct in_dec; simpl]; lia. }
  induction probes as [|i probes IH]; intros [|j] c V last rows; simpl; try (now intros [= _ <-]).
  destruct nth_error; [destruct wrong; apply IH|easy].
Qed.

Theorem untouched_accepted_holds : untouched_accepted.
Proof.
  intros Z C D L k n δ runs K Hn Hδ. destruct (exact_pubs_up_to n) as (G & pubs & exact).
  destruct (equal_shares (Q2R δ) runs) as [share _]; [lra|].
  apply runs_share_the_level with (bad := fun pilot train probes =>
    length train = n -> untouched_fails D (L pilot) G (fun j => t j * (Q2R δ / INR runs)) train probes).
  - lra.
  - intros; now apply law_is_partial, random_probes_is_law.
  - intros pilot train all (probes & ? & j & misleads).
    destruct probe as [[c rows]|] eqn:reached in misleads; [|easy].
    destruct misleads as (lines & accepted & line & found & count & short).
    exists probes; split; [easy|intro size]. exists j, c, rows, (Q2R (line_bound line)); repeat split; [easy| |easy].
    apply (untouched_checker_holds _ _ _ _ accepted), covered_line_passes in found as [positive passes].
    apply few_rows_are_untouched in reached. rewrite <- count. unfold untouched_bound.
    destruct Nat.eq_dec as [none|]; [|destruct Rle_dec; [lra|]].
    + pose proof (pos_INR j). assert (t j * ((INR j + 1) * (INR j + 2)) = 1) by (unfold t; field; lra).
      assert (0 < t j < 1) by (pose proof (t_above_zero j); nra).
      rewrite none in passes; destruct passes as [|[_ tail]]; [lra|].
      unfold Pr in tail; cbn [binomial certainly] in tail; rewrite indicator_true in tail by lia. nra.
    + eapply Rle_trans; [apply Rmin_r|]. apply (exact (length rows)) in passes; [lra|lia].
  - intros pilot some%lt_0_INR. assert (0 < Q2R δ / INR runs) by now apply Rdiv_lt_0_compat.
    eapply Rle_trans; [|apply (untouched_theorem_holds Z C D (L pilot) G t (fun j => t j * (Q2R δ / INR runs)) _ n K)].
    + unfold Pr, rows_and_probes; cbn [draw certainly]; apply iid_le; intros train size.
      pose proof (random_probes_is_law n K Hn); apply (Pr_le (random_probes n K)); auto.
    + split; [easy|split; [lra|split; [exact t_total|]]]; intro j; pose proof (t_above_zero j); nra.
    + easy.
Qed.
