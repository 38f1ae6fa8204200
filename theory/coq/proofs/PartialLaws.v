(** Laws of which some mass may be missing: how they are built, and the rules for their means. *)

Require Export Splitting Extension_Procedure.

Section Rules.
  Context {A} {E : Law A} {HE : IsPartialLaw E}.

  Lemma part_ext f g : (forall a, f a = g a) -> E f = E g.
  Proof. intro H; apply Rle_antisym; apply part_le; intro; rewrite H; lra. Qed.

  Lemma part_const c : E (fun _ => c) = c * E (fun _ => 1).
  Proof. rewrite <- part_mul; apply part_ext; intro; lra. Qed.

  Lemma part_zero : E (fun _ => 0) = 0.
  Proof. rewrite part_const; lra. Qed.

  Lemma part_at_most f c : 0 <= c -> (forall a, f a <= c) -> E f <= c.
  Proof.
    intros Hc H.
    apply part_le in H; rewrite (part_const c) in H.
    pose proof part_total; nra.
  Qed.

  Lemma part_nonnegative f : (forall a, 0 <= f a) -> 0 <= E f.
  Proof. intro H; rewrite <- part_zero; now apply part_le. Qed.

  Lemma part_sum {B} (l : list B) f : E (fun a => sum l (f a)) = sum l (fun b => E (fun a => f a b)).
  Proof. induction l; simpl; [apply part_zero|now rewrite part_add, IHl]. Qed.

  Lemma part_sum_below n f : E (fun a => sum_below n (f a)) = sum_below n (fun i => E (fun a => f a i)).
  Proof. induction n; simpl; [apply part_zero|now rewrite part_add, IHn]. Qed.

  Lemma part_iid_swap {Z} (D : Distribution Z) n :
    forall f, E (fun a => iid D n (f a)) = iid D n (fun z => E (fun a => f a z)).
  Proof.
    induction n as [|n IH]; intro f; simpl; [reflexivity|].
    unfold one_point; rewrite part_sum.
    induction (support _ D) as [|x l IHl]; simpl; [reflexivity|].
    rewrite IHl, <- IH; f_equal.
    rewrite Rmult_comm, <- part_mul; apply part_ext; intro; lra.
  Qed.

  (** The union bound. *)
  Lemma part_union (P Q S : A -> Prop) : (forall a, P a -> Q a \/ S a) -> Pr E P <= Pr E Q + Pr E S.
  Proof.
    intro H; unfold Pr; rewrite <- part_add; apply part_le; intro a.
    pose proof (indicator01 (Q a)); pose proof (indicator01 (S a)); pose proof (indicator01 (P a)).
    destruct (Classical_Prop.classic (P a)) as [[yes|yes]%H|no].
    - rewrite (indicator_true _ yes); lra.
    - rewrite (indicator_true _ yes); lra.
    - rewrite (indicator_false _ no); lra.
  Qed.

  Lemma part_Pr_le (P Q : A -> Prop) : (forall a, P a -> Q a) -> Pr E P <= Pr E Q.
  Proof. intro H; unfold Pr; apply part_le; intro; apply indicator_le, H. Qed.

  Lemma part_never (P : A -> Prop) : (forall a, ~ P a) -> Pr E P = 0.
  Proof. intro H; unfold Pr; rewrite <- part_zero; apply part_ext; intro; apply indicator_false, H. Qed.

  Lemma part_Pr_at_most_1 (P : A -> Prop) : Pr E P <= 1.
  Proof. unfold Pr; apply part_at_most; [lra|intro; apply indicator01]. Qed.
End Rules.

Lemma law_is_partial {A} (E : Law A) : IsLaw E -> IsPartialLaw E.
Proof. intro H; split; try apply H; rewrite mean_const; lra. Qed.

Lemma certainly_is_partial {A} (a : A) : IsPartialLaw (certainly a).
Proof. apply law_is_partial, Ex_ret. Qed.

Lemma draw_is_partial {A B} (E : Law A) (rest : A -> Law B) :
  IsPartialLaw E -> (forall a, IsPartialLaw (rest a)) -> IsPartialLaw (draw E rest).
Proof.
  intros HE Hrest; split; intros; unfold draw.
  - apply part_le; intro a; now apply (part_le (E:=rest a)).
  - rewrite <- part_add; apply part_ext; intro a; apply (part_add (E:=rest a)).
  - rewrite <- part_mul; apply part_ext; intro a; apply (part_mul (E:=rest a)).
  - apply part_at_most; [lra|intro a; apply (part_total (E:=rest a))].
Qed.

(** On an empty list it has no mass at all. *)
Global Instance uniform_is_partial {A} (l : list A) : IsPartialLaw (uniform l).
Proof.
  split; intros; unfold uniform, Rdiv.
  - apply Rmult_le_compat_r; [apply inv_pos|now apply sum_le].
  - rewrite sum_add; lra.
  - rewrite sum_mul; lra.
  - rewrite sum_const.
    destruct (Req_dec (INR (length l)) 0) as [->|]; [lra|right; now field].
Qed.

Lemma uniform_swap {A B} (E : Law A) {HE : IsLaw E} (l : list B) f :
  E (fun a => uniform l (f a)) = uniform l (fun b => E (fun a => f a b)).
Proof.
  unfold uniform, Rdiv.
  rewrite <- mean_sum, Rmult_comm, <- mean_mul.
  apply mean_ext; intro; lra.
Qed.
