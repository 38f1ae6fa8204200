(** A search by probing ends on a uniformly random mistake. Its first probe either finds a mistake, or is
    rejected with the chance 1 − m/n, and then the search starts afresh. *)

Require Import Splitting ListSums Extension_Untouched.

Lemma sum_over_positions {Z} (rows : list Z) (f : option Z -> R) :
  sum (seq 0 (length rows)) (fun i => f (nth_error rows i)) = sum rows (fun x => f (Some x)).
Proof. induction rows as [|x rows IH]; simpl; [easy|now rewrite <- seq_shift, sum_of_map, <- IH]. Qed.

Lemma sum_over_verdicts {Z} (mistake : Z -> bool) rows f rejected :
  sum rows (fun x => if mistake x then f x else rejected)
  = sum (filter mistake rows) f + (INR (length rows) - INR (errors mistake rows)) * rejected.
Proof.
  induction rows as [|x rows IH]; cbn [sum filter errors length]; [lra|].
  rewrite IH; destruct (mistake x); cbn [sum]; rewrite !S_INR; lra.
Qed.

Lemma random_probes_const n K a : (1 <= n)%nat -> random_probes n K (fun _ => a) = a.
Proof.
  intros Hn%lt_0_INR; induction K as [|K IH]; simpl; [easy|].
  unfold uniform; rewrite IH, sum_const, seq_length; field; lra.
Qed.

Lemma probe_no_further {Z C} (L : Learner Z C) train probes c V :
  probe L train probes 0 c V = Some (c, rows_outside V 0 train).
Proof. now destruct probes. Qed.

Lemma random_probes_ext n K : forall f g, (forall probes, f probes = g probes) ->
  random_probes n K f = random_probes n K g.
Proof.
  induction K as [|K IH]; intros f g same; simpl; [easy|].
  unfold uniform; f_equal; apply sum_agree; intros; now apply IH.
Qed.

Theorem untouched_path_holds : untouched_path.
Proof.
  intros Z C L train c V n m term Hm.
  pose proof (cnt_len (wrong L c) train) as few; fold m n in few.
  assert (Hn : (1 <= n)%nat) by lia.
  apply lt_0_INR in Hm; apply le_INR in few.
  set (miss := 1 - INR m / INR n) in term.
  assert (Hmiss : miss * INR n = INR n - INR m) by (unfold miss; field; lra).
  assert (partial : forall K, sum_below K term = (1 - miss ^ K) / INR m).
  { induction K as [|K IH]; simpl; [lra|]; rewrite IH; unfold term, miss; field; lra. }
  split.
  - intros ε Hε.
    destruct (pow_lt_1_zero miss ltac:(apply Rabs_def1; nra) (ε * INR m) ltac:(nra)) as [N small].
    exists N; intros K late.
    replace (sum_f_R0 term K) with (sum_below (S K) term) by (clear; induction K; simpl in *; lra).
    destruct (Rabs_def2 _ _ (small (S K) ltac:(lia))).
    rewrite partial; apply Rabs_def1; apply Rmult_lt_reg_r with (INR m); try easy; field_simplify; lra.
  - intros K f; rewrite partial; revert V; induction K as [|K IH]; intro V; [simpl; lra|].
    set (rejected := (1 - miss ^ K) / INR m * _) in IH.
    set (verdict row := match row with Some x => if wrong L c x then f (update L c x) else rejected
                                     | None => 0 end).
    transitivity (sum (seq 0 n) (fun i => verdict (nth_error train i)) / INR n).
    + cbn [random_probes draw certainly]; unfold uniform; rewrite seq_length; f_equal.
      apply sum_agree; intros i _; cbn [probe].
      destruct nth_error as [x|]; simpl; [|now apply random_probes_const].
      destruct (wrong L c x); [|apply IH].
      rewrite <- (random_probes_const n K (f (update L c x)) Hn).
      apply random_probes_ext; intro; now rewrite probe_no_further.
    + unfold n at 1; rewrite sum_over_positions; cbn [verdict]; rewrite sum_over_verdicts.
      fold n m; unfold rejected; simpl pow; unfold miss; field; lra.
Qed.
