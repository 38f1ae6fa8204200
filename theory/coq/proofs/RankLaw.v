(** The law of the winning rank. The rank exceeds r + 1 when the first alternative is not from training,
    which has the chance (l − m)/l, and the rank among the other l − 1 exceeds r. All else follows from this
    recursion. *)

Require Export ListSums Splitting S6_Lemmas.

(** P(π > r). *)
Fixpoint chance_beyond (m l r : nat) {struct r} : R :=
  match r, l with
  | O, _ => 1
  | S _, O => 0
  | S r, S k => (INR (S k) - INR m) / INR (S k) * chance_beyond m k r
  end.

Section Orders.
  Context {A : Type} (in_training : A -> bool).

  Lemma others_count (items : list A) : forall p, In p (each_with_others items) ->
    length items = S (length (snd p)) /\ errors in_training items = errors in_training (fst p :: snd p).
  Proof.
    induction items as [|x items IH]; [easy|].
    intros p [<-|member]; [easy|].
    apply in_map_iff in member as (p' & <- & member).
    destruct (IH p' member) as [size count]; simpl in *.
    rewrite size, count; split; [easy|].
    now destruct (in_training x), (in_training (fst p')).
  Qed.

  Lemma firsts (items : list A) : map fst (each_with_others items) = items.
  Proof. induction items; simpl; [easy|]; rewrite map_map; now f_equal. Qed.

  Lemma sum_outside_training items v :
    sum items (fun x => if in_training x then 0 else v)
    = (INR (length items) - INR (errors in_training items)) * v.
  Proof.
    induction items as [|x items IH]; [simpl; lra|].
    cbn [sum length errors]; destruct (in_training x); rewrite IH, !S_INR; lra.
  Qed.

  Lemma first_pick l (items : list A) f : length items = S l ->
    random_order (S l) items f
    = sum (each_with_others items) (fun p => random_order l (snd p) (fun rest => f (fst p :: rest)))
      / INR (S l).
  Proof.
    intro size; cbn [random_order draw certainly]; unfold uniform.
    now rewrite <- (map_length fst), firsts, size.
  Qed.

  Lemma order_constant l : forall (items : list A) f v,
    length items = l -> (forall order, f order = v) -> random_order l items f = v.
  Proof.
    induction l as [|l IH]; intros items f v size H; [apply H|].
    rewrite first_pick, (sum_agree _ _ (fun _ => v)); [| |easy].
    - rewrite sum_const, <- (map_length fst), firsts, size.
      field; now apply not_0_INR.
    - intros p member; apply others_count in member.
      apply IH; [lia|easy].
  Qed.

  (** The event is given by any f that is its indicator, so that the induction can change its form. *)
  Lemma rank_tail_recursion r : forall l items f, length items = l ->
    (forall order, f order = indicator (r < winning_rank in_training order)%nat) ->
    random_order l items f = chance_beyond (errors in_training items) l r.
  Proof.
    induction r as [|r IH]; intros l items f size H.
    { apply order_constant; [easy|]; intro order.
      rewrite H; apply indicator_true.
      destruct order as [|x]; simpl; [|destruct (in_training x)]; lia. }
    destruct l as [|l]; [simpl; rewrite H; apply indicator_false; simpl; lia|].
    cbn [chance_beyond]; set (v := chance_beyond _ l r).
    rewrite first_pick, (sum_agree _ _ (fun p => if in_training (fst p) then 0 else v)); [| |easy].
    - rewrite <- (sum_of_map fst _ (fun x => if in_training x then 0 else v)).
      rewrite firsts, sum_outside_training, size; lra.
    - intros p member; apply others_count in member as [others count]; simpl in count.
      destruct (in_training (fst p)) eqn:first.
      + apply order_constant; [lia|]; intro order.
        rewrite H; apply indicator_false; simpl; rewrite first; lia.
      + unfold v; rewrite count; apply IH; [lia|]; intro order.
        rewrite H; simpl; rewrite first.
        apply Rle_antisym; apply indicator_le; lia.
  Qed.

  Lemma rank_tail_is items m l r : m_among_l in_training items m l ->
    Pr (random_order l items) (fun order => (r < winning_rank in_training order)%nat) = chance_beyond m l r.
  Proof. intros (size & <- & _); now apply rank_tail_recursion. Qed.

  Lemma m_at_most_l items m l : m_among_l in_training items m l -> (1 <= m <= l)%nat.
  Proof. intros (<- & <- & ?); split; [easy|apply cnt_len]. Qed.
End Orders.

Lemma ways_0 l : ways l 0 = 1.
Proof. now destruct l. Qed.

Lemma ways_nonnegative l : forall m, 0 <= ways l m.
Proof. induction l; intros [|m]; simpl; try lra; now apply Rplus_le_le_0_compat. Qed.

Lemma ways_positive l : forall m, (m <= l)%nat -> 0 < ways l m.
Proof.
  induction l as [|l IH]; intros [|m] H; simpl; try lra; [lia|].
  apply Rplus_lt_le_0_compat; [apply IH; lia|apply ways_nonnegative].
Qed.

Lemma ways_next l : forall m, (INR m + 1) * ways l (S m) = (INR l - INR m) * ways l m.
Proof.
  induction l as [|l IH]; intros [|m]; [simpl; lra..| |]; cbn [ways]; rewrite !S_INR.
  - specialize (IH O); rewrite ways_0 in *; simpl INR in *; lra.
  - pose proof (IH m); specialize (IH (S m)); rewrite S_INR in IH; lra.
Qed.

Lemma ways_one_fewer l m : (INR (S l) - INR m) * ways (S l) m = INR (S l) * ways l m.
Proof.
  destruct m as [|m]; [rewrite !ways_0; simpl (INR 0); lra|].
  cbn [ways]; rewrite !S_INR.
  pose proof (ways_next l m); lra.
Qed.

Lemma beyond_as_ways m r : forall l, (r <= l)%nat -> chance_beyond m l r * ways l m = ways (l - r) m.
Proof.
  induction r as [|r IH]; intros l H; [rewrite Nat.sub_0_r; simpl; lra|].
  destruct l as [|l]; [lia|].
  cbn [chance_beyond Nat.sub]; rewrite <- IH by lia.
  assert (0 < INR (S l)) by (apply lt_0_INR; lia).
  replace (ways l m) with ((INR (S l) - INR m) * ways (S l) m / INR (S l))
    by (rewrite ways_one_fewer; field; lra).
  field; lra.
Qed.

Lemma product_from_first r f g :
  (forall i, f (S i) = g i) -> product_below (S r) f = f O * product_below r g.
Proof.
  intro H; induction r as [|r IH]; [simpl; lra|].
  cbn [product_below] in *; rewrite IH, H; lra.
Qed.

Lemma beyond_as_product m r : forall l, (r <= l)%nat ->
  chance_beyond m l r = product_below r (fun i => (INR l - INR m - INR i) / (INR l - INR i)).
Proof.
  induction r as [|r IH]; intros l H; [easy|].
  destruct l as [|l]; [lia|].
  rewrite (product_from_first r _ (fun i => (INR l - INR m - INR i) / (INR l - INR i))).
  - cbn [chance_beyond]; rewrite IH by lia.
    simpl (INR 0); now rewrite !Rminus_0_r.
  - intro i; rewrite !S_INR; f_equal; lra.
Qed.

Theorem rank_law_holds : rank_law.
Proof.
  intros A in_training items m l r sizes Hr.
  rewrite (rank_tail_is _ _ _ _ _ sizes), <- beyond_as_product, <- beyond_as_ways by easy.
  pose proof (ways_positive l m (proj2 (m_at_most_l _ _ _ _ sizes))).
  split; field; lra.
Qed.

(** Each factor 1 − m/(l − i) is at most 1 − m/l̄. *)
Lemma beyond_geometric m bound r : forall l, (1 <= m <= l)%nat -> INR l <= bound ->
  chance_beyond m l r <= ((bound - INR m) / bound) ^ r.
Proof.
  induction r as [|r IH]; intros l [one Hm] Hl; [simpl; lra|].
  destruct l as [|l]; [lia|].
  cbn [chance_beyond pow].
  assert (0 < INR m <= INR (S l)) by (split; [now apply lt_0_INR|now apply le_INR]).
  assert (factor : 0 <= (INR (S l) - INR m) / INR (S l) <= (bound - INR m) / bound).
  { split; [apply Rmult_le_pos; [lra|apply inv_pos]|].
    assert (/ bound <= / INR (S l)) by (apply Rinv_le_contravar; lra).
    unfold Rdiv; rewrite !Rmult_minus_distr_r, !Rinv_r by lra; nra. }
  assert (0 <= ((bound - INR m) / bound) ^ r) by (apply pow_le; lra).
  destruct (Nat.eq_dec m (S l)) as [->|fewer].
  - replace ((INR (S l) - INR (S l)) / INR (S l)) with 0 in * by lra; nra.
  - specialize (IH l ltac:(lia) ltac:(rewrite S_INR in Hl; lra)); nra.
Qed.

Theorem geometric_bound_holds : geometric_bound.
Proof.
  intros A in_training items m l bound r sizes Hl.
  rewrite (rank_tail_is _ _ _ _ _ sizes).
  apply beyond_geometric; [exact (m_at_most_l _ _ _ _ sizes)|easy].
Qed.

Theorem choice_weight_holds : choice_weight.
Proof.
  intros n n' l Hn; apply lt_0_INR in Hn; pose proof (pos_INR n').
  induction l as [|l IH]; [simpl; lra|].
  rewrite seq_S, sum_of_app, IH; unfold q; simpl.
  rewrite Nat.sub_0_r; field; lra.
Qed.

Theorem rank_law_instance_holds : rank_law_instance.
Proof.
  assert (sizes : m_among_l (fun x => x) [true; false; false; true; false] 2 5) by (repeat split; auto).
  split; [easy|].
  rewrite (rank_tail_is _ _ _ _ _ sizes); simpl; lra.
Qed.
