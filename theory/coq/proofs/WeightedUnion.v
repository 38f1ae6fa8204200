(** The union bound over a family of events whose weights are grouped by a size, such as steps or trees. *)

From Coq Require Import Classical.
Require Export UnionBound.

Lemma sum_over_subset {A} (w : A -> R) (l : list A) : (forall a, 0 <= w a) -> NoDup l ->
  forall all, incl l all -> sum l w <= sum all w.
Proof.
  intro positive; induction 1 as [|a l new _ IH]; intros all inside; [now apply sum_pos|].
  destruct (in_split a all (inside a (or_introl eq_refl))) as (before & after & ->).
  enough (sum l w <= sum (before ++ after) w) by (rewrite sum_of_app in *; simpl; lra).
  apply IH; intros b member.
  destruct (in_elt_inv _ _ _ _ (inside b (or_intror member))) as [->|]; easy.
Qed.

(** If the members of each size s weigh at most b(s), then all of them weigh at most the sum of the b(s). *)
Lemma sum_by_size {A} (size : A -> nat) (w : A -> R) l b total :
  (forall s, sum (filter (fun a => size a =? s) l) w <= b s) -> (forall K, sum_below K b <= total) ->
  sum l w <= total.
Proof.
  intros each bounded.
  assert (small : forall K, sum (filter (fun a => size a <? K) l) w <= sum_below K b).
  { induction K as [|K IH]; [clear; induction l; simpl; [lra|easy]|].
    eapply Rle_trans; [|exact (Rplus_le_compat _ _ _ _ IH (each K))].
    clear; induction l as [|a l IH]; simpl; [lra|].
    destruct (Nat.ltb_spec (size a) (S K)), (Nat.ltb_spec (size a) K), (Nat.eqb_spec (size a) K);
      simpl; lia || lra. }
  assert (all : forall K, (list_max (map size l) < K)%nat -> filter (fun a => size a <? K) l = l).
  { clear; induction l as [|a l IH]; simpl; intros K large; [easy|].
    rewrite IH by lia; destruct (Nat.ltb_spec (size a) K); [easy|lia]. }
  rewrite <- (all _ (Nat.lt_succ_diag_r _)).
  eapply Rle_trans; [apply small|apply bounded].
Qed.

Lemma Pr_impossible {A} (P : Law A) {law : IsLaw P} (event : A -> Prop) :
  (forall a, ~ event a) -> Pr P event = 0.
Proof.
  intro never; unfold Pr; rewrite <- (mean_const (E:=P) 0).
  apply mean_ext; intro; now apply indicator_false.
Qed.

(** Lemma 2, for the members i of a family that are [valid]. *)
Lemma weighted_union {Ω I} (P : Law Ω) {law : IsLaw P} (valid : I -> Prop) (w : I -> R) bad δ :
  finitely_supported P ->
  (forall i, valid i -> Pr P (bad i) <= w i) ->
  (forall l, NoDup l -> (forall i, In i l -> valid i) -> sum l w <= δ) ->
  Pr P (fun ω => exists i, valid i /\ bad i ω) <= δ.
Proof.
  intros [outcomes finite] each total.
  destruct (finitely_many_witnesses (fun i ω => valid i /\ bad i ω) outcomes) as (set & distinct & covers).
  set (l := filter (fun i => ltb 0 (indicator (valid i))) set).
  assert (members : forall i, In i l <-> In i set /\ valid i).
  { intro i; unfold l; rewrite filter_In.
    destruct (classic (valid i)); [rewrite indicator_true by easy|rewrite indicator_false by easy].
    - destruct (ltbP 0 1); [tauto|lra].
    - destruct (ltbP 0 0); [lra|easy]. }
  apply Rle_trans with (P (fun ω => sum l (fun i => indicator (bad i ω)))).
  - apply finite; intros ω possible.
    destruct (classic (exists i, valid i /\ bad i ω)) as [some|none].
    + destruct (covers ω possible some) as (i & ? & ? & ?).
      apply Rle_trans with (indicator (bad i ω)); [now apply indicator_le|].
      apply (member_below_sum l (fun i => indicator (bad i ω)));
        [intro; apply indicator01|now apply members].
    + rewrite indicator_false by exact none.
      apply sum_pos; intro; apply indicator01.
  - rewrite mean_sum; apply Rle_trans with (sum l w).
    + apply sum_le; intros i member%members; now apply each.
    + apply total; [now apply NoDup_filter|now intros i member%members].
Qed.
