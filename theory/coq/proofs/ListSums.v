(** Sums over lists that are built from other lists, and the partial sums of a series. *)

Require Export Expectation.

Lemma sum_agree {A} (l : list A) f g : (forall a, In a l -> f a = g a) -> sum l f = sum l g.
Proof. intro H; apply Rle_antisym; apply sum_le; intros a Ha; rewrite (H a Ha); lra. Qed.

Lemma sum_of_app {A} (l l' : list A) f : sum (l ++ l') f = sum l f + sum l' f.
Proof. induction l; simpl; lra. Qed.

Lemma sum_of_map {A B} (h : A -> B) l f : sum (map h l) f = sum l (fun a => f (h a)).
Proof. induction l; simpl; lra. Qed.

Lemma sum_of_flat_map {A B} (h : A -> list B) l f : sum (flat_map h l) f = sum l (fun a => sum (h a) f).
Proof. induction l; simpl; rewrite ?sum_of_app; lra. Qed.

Lemma sum_exchange {A B} (l : list A) (l' : list B) f :
  sum l (fun a => sum l' (f a)) = sum l' (fun b => sum l (fun a => f a b)).
Proof. induction l; simpl; rewrite ?sum_add, ?sum_const; lra. Qed.

Lemma member_below_sum {A} (l : list A) f a : (forall a, 0 <= f a) -> In a l -> f a <= sum l f.
Proof.
  intro H; induction l as [|b l IH]; simpl; [easy|].
  intros [->|Ha].
  - pose proof (sum_pos l f H); lra.
  - specialize (IH Ha); specialize (H b); lra.
Qed.

Lemma partial_sums_rise f K K' : (forall k, 0 <= f k) -> (K <= K')%nat -> sum_below K f <= sum_below K' f.
Proof. intros H; induction 1 as [|k]; simpl; [|specialize (H k)]; lra. Qed.
