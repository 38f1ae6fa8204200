(** Ville's inequality for a mixture of products, by induction on the horizon; and unions of events. *)

From Coq Require Import Classical.
Require Export Extension_Losses Classes.

Lemma Pr_iid_le {Z} (D : Distribution Z) n (P Q : list Z -> Prop) :
  (forall z, length z = n -> P z -> Q z) -> Pr (iid D n) P <= Pr (iid D n) Q.
Proof. intro H; apply iid_le; intros; now apply indicator_le, H. Qed.

Lemma Pr_either {A} (P : Law A) {law : IsLaw P} (E F : A -> Prop) a b :
  Pr P E <= a -> Pr P F <= b -> Pr P (fun ω => E ω \/ F ω) <= a + b.
Proof.
  intros HE HF; eapply Rle_trans; [|exact (Rplus_le_compat _ _ _ _ HE HF)].
  unfold Pr; rewrite <- mean_add; apply mean_le; intro ω; unfold indicator.
  repeat destruct ClassicalDedekindReals.sig_not_dec; try lra; tauto.
Qed.

(** Of nested events, the greatest holds all the others. *)
Lemma nested_events {Z I} (D : Distribution Z) n (good : I -> Prop) (event : I -> list Z -> Prop) δ : 0 <= δ ->
  (forall i j, good i -> good j -> (forall z, event i z -> event j z) \/ (forall z, event j z -> event i z)) ->
  (forall i, good i -> Pr (iid D n) (event i) <= δ) ->
  Pr (iid D n) (fun z => exists i, good i /\ event i z) <= δ.
Proof.
  intros Hδ nested each; destruct (classic (exists i, good i)) as [[first ?]|none].
  2: rewrite (Pr_impossible (iid D n)); [easy|intros z (i & ? & _); eauto].
  destruct (finite_iid D n) as [outcomes finite].
  assert (exists j, good j /\ forall z, In z outcomes -> (exists i, good i /\ event i z) -> event j z) as (j & ? & all).
  { clear finite; induction outcomes as [|z l (j & Hj & IH)]; [now exists first|].
    destruct (classic (exists i, good i /\ event i z)) as [(i & Hi & ?)|no].
    - destruct (nested i j Hi Hj); [exists j|exists i]; (split; [easy|]); intros z' [<-|?] ?; auto.
    - exists j; split; [easy|]; intros z' [<-|?] ?; [easy|auto]. }
  eapply Rle_trans; [|now apply (each j)]; apply finite; intros; now apply indicator_le, all.
Qed.

Lemma product_le {A} (l : list A) f g : (forall a, 0 <= f a <= g a) -> 0 <= product l f <= product l g.
Proof. intro H; induction l as [|a l IH]; simpl; [lra|]; specialize (H a); nra. Qed.

Lemma product_of_map {A B} (h : A -> B) l f : product (map h l) f = product l (fun a => f (h a)).
Proof. induction l; simpl; congruence. Qed.

Theorem ville {Z} (D : Distribution Z) K (f : nat -> Z -> R) δ : 0 < δ ->
  (forall k x, 0 <= f k x) -> (forall k, one_point D (f k) <= 1) -> forall N w, (forall k, 0 <= w k) ->
  Pr (iid D N) (fun z => exists n, 1 / δ <= sum_below K (fun k => w k * product (firstn n z) (f k)))
  <= δ * sum_below K w.
Proof.
  intros Hδ sign fair; assert (inverse : δ * (1 / δ) = 1) by (field; lra).
  induction N as [|N IH]; intros w Hw; pose proof (sumn_pos K w Hw);
    assert (sum_below K (fun k => w k * 1) <= sum_below K w) by (apply sumn_le; intros; lra);
    (destruct (Rle_lt_dec (1 / δ) (sum_below K w)) as [rich|poor];
      [apply Rle_trans with 1; [apply (mean_at_most (E:=iid D _)); intro; apply indicator01|nra]|]).
  - unfold Pr; cbn [iid certainly]; rewrite indicator_false; [nra|].
    intros [n reached]; rewrite firstn_nil in reached; simpl in reached; lra.
  - apply Rle_trans with (one_point D (fun x => δ * sum_below K (fun k => w k * f k x))).
    + unfold Pr; cbn [iid draw certainly]; apply mean_le; intro x.
      eapply Rle_trans; [|apply IH; intro k; now apply Rmult_le_pos].
      apply (mean_le (E:=iid D N)); intro z; apply indicator_le; intros [[|n] reached]; simpl in reached; [lra|].
      exists n; apply (Rle_trans _ _ _ reached), sumn_le; intros; lra.
    + rewrite mean_mul, (mean_sum_below K (fun x k => w k * f k x)); apply Rmult_le_compat_l; [lra|].
      apply sumn_le; intros k _; rewrite mean_mul; specialize (fair k); specialize (Hw k).
      change (fun a => f k a) with (f k); nra.
Qed.

Lemma markov_for_a_product {Z} (D : Distribution Z) f n δ : 0 < δ -> (forall x, 0 <= f x) -> one_point D f <= 1 ->
  Pr (iid D n) (fun z => 1 / δ <= product z f) <= δ.
Proof.
  intros Hδ sign fair.
  eapply Rle_trans; [|eapply Rle_trans; [apply (ville D 1 (fun _ => f) δ Hδ) with (N := n) (w := fun _ => 1)|]];
    auto; [|intro; lra|simpl; lra].
  apply Pr_iid_le; intros z _ ?; exists (length z); rewrite firstn_all; simpl; lra.
Qed.

Lemma iid_firstn {Z} (D : Distribution Z) n : forall N f, (n <= N)%nat -> iid D N (fun z => f (firstn n z)) = iid D n f.
Proof.
  induction n as [|n IH]; intros N f H; [exact (mean_const (E:=iid D N) (f []))|].
  destruct N; [lia|]; cbn [iid draw certainly firstn]; apply mean_ext; intro x.
  apply (IH N (fun z => f (x :: z))); lia.
Qed.

Lemma weight_at_most_1 {I} (μ : I -> R) c : sub_probability μ -> 0 <= μ c <= 1.
Proof.
  intros [positive total]; split; [easy|].
  enough (sum [c] μ <= 1) by (simpl in *; lra); apply total; now repeat constructor.
Qed.

(** Lemma 2, where c has the share μ(c). *)
Lemma union_of_shares {Z I} (D : Distribution Z) n (μ : I -> R) bad δ : sub_probability μ -> 0 <= δ ->
  (forall c, Pr (iid D n) (bad c) <= μ c * δ) -> Pr (iid D n) (fun z => exists c, bad c z) <= δ.
Proof.
  intros [_ total] Hδ each.
  eapply Rle_trans; [|apply (weighted_union (iid D n) (fun _ => True) (fun c => δ * μ c) bad); [apply finite_iid| |]].
  - apply Pr_iid_le; intros z _ [c ?]; now exists c.
  - intros c _; now rewrite Rmult_comm.
  - intros l distinct _; rewrite sum_mul; specialize (total l distinct); nra.
Qed.
