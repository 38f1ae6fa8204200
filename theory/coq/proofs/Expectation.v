(** Finite sums and expectations: the rules of calculation that all the other proofs use. *)

From Coq Require Export Reals List Lra Lia Bool Arith ZArith Psatz.
Require Export S3_Probability.
Open Scope R_scope.

(** * Events as tests *)

Definition ind (b : bool) : R := if b then 1 else 0.
Definition ltb (x y : R) : bool := if Rlt_dec x y then true else false.

Lemma ltbP x y : reflect (x < y) (ltb x y).
Proof. unfold ltb; destruct Rlt_dec; now constructor. Qed.

Lemma ind01 b : 0 <= ind b <= 1.
Proof. destruct b; simpl; lra. Qed.

(** * Sums *)

Lemma sum_le {A} (l : list A) f g : (forall a, In a l -> f a <= g a) -> sum l f <= sum l g.
Proof. induction l; simpl; intros H; [lra|apply Rplus_le_compat; auto]. Qed.

Lemma sum_add {A} (l : list A) f g : sum l (fun a => f a + g a) = sum l f + sum l g.
Proof. induction l; simpl; lra. Qed.

Lemma sum_mul {A} (l : list A) c f : sum l (fun a => c * f a) = c * sum l f.
Proof. induction l; simpl; nra. Qed.

Lemma sum_const {A} (l : list A) c : sum l (fun _ => c) = INR (length l) * c.
Proof. induction l; cbn [sum length]; rewrite ?S_INR; simpl; lra. Qed.

Lemma sum_pos {A} (l : list A) f : (forall a, 0 <= f a) -> 0 <= sum l f.
Proof. intros H; induction l; simpl; [|specialize (H a)]; lra. Qed.

Lemma sumn_le n f g : (forall i, (i < n)%nat -> f i <= g i) -> sum_below n f <= sum_below n g.
Proof. induction n; simpl; intros H; [lra|apply Rplus_le_compat; auto]. Qed.

Lemma sumn_mul n c f : sum_below n (fun a => c * f a) = c * sum_below n f.
Proof. induction n; simpl; nra. Qed.

Lemma sumn_pos n f : (forall a, 0 <= f a) -> 0 <= sum_below n f.
Proof. intros H; induction n; simpl; [|specialize (H n)]; lra. Qed.

(** * Any law *)

Section Laws.
  Context {A} {E : (A -> R) -> R} {HE : IsLaw E}.

  Lemma mean_ext f g : (forall a, f a = g a) -> E f = E g.
  Proof. intros H; apply Rle_antisym; apply mean_le; intro; rewrite H; lra. Qed.

  Lemma mean_at_most f c : (forall a, f a <= c) -> E f <= c.
  Proof. intros; rewrite <- (mean_const c); now apply mean_le. Qed.

  Lemma mean_at_least f c : (forall a, c <= f a) -> c <= E f.
  Proof. intros; rewrite <- (mean_const c); now apply mean_le. Qed.

  Lemma mean_sum {B} (l : list B) f : E (fun a => sum l (f a)) = sum l (fun b => E (fun a => f a b)).
  Proof. induction l; simpl; [apply mean_const|now rewrite mean_add, IHl]. Qed.

  Lemma mean_sum_below n f : E (fun a => sum_below n (f a)) = sum_below n (fun b => E (fun a => f a b)).
  Proof. induction n; simpl; [apply mean_const|now rewrite mean_add, IHn]. Qed.

  (** A test that rejects only counts whose lower tail is at most d has the level d: every rejection lies in
      the tail of the largest count that is rejected. *)
  Theorem pvalue (Y : A -> nat) (rej : nat -> bool) d K : 0 <= d ->
    (forall m, rej m = true -> E (fun a => ind (Y a <=? m)) <= d) ->
    E (fun a => ind (rej (Y a) && (Y a <? K))) <= d.
  Proof.
    intros Hd tail; induction K as [|K IH].
    { apply mean_at_most; intro a; rewrite andb_false_r; simpl; lra. }
    destruct (rej K) eqn:HK.
    - eapply Rle_trans; [|exact (tail K HK)].
      apply mean_le; intro a.
      destruct (Nat.ltb_spec (Y a) (S K)), (Nat.leb_spec (Y a) K), (rej (Y a)); simpl; try lra; lia.
    - eapply Rle_trans; [|exact IH].
      apply mean_le; intro a.
      destruct (Nat.eq_dec (Y a) K) as [->|]; [rewrite HK; simpl; lra|].
      destruct (Nat.ltb_spec (Y a) (S K)), (Nat.ltb_spec (Y a) K); try lra; lia.
  Qed.
End Laws.

(** * Each way of building a law gives a law *)

Lemma Ex_ret {A} (a : A) : IsLaw (fun f => f a).
Proof. split; auto. Qed.

Lemma Ex_bind {A B} (E : (A -> R) -> R) (K : A -> (B -> R) -> R) :
  IsLaw E -> (forall a, IsLaw (K a)) -> IsLaw (fun f => E (fun a => K a f)).
Proof.
  intros HE HK; split; intros.
  - apply mean_le; intro a; now apply (@mean_le _ _ (HK a)).
  - rewrite <- mean_add; apply mean_ext; intro a; apply (@mean_add _ _ (HK a)).
  - rewrite <- mean_mul; apply mean_ext; intro a; apply (@mean_mul _ _ (HK a)).
  - transitivity (E (fun _ => c)); [|apply mean_const].
    apply mean_ext; intro a; apply (@mean_const _ _ (HK a)).
Qed.

Lemma Ex_map {A B} (E : (A -> R) -> R) (h : A -> B) : IsLaw E -> IsLaw (fun f => E (fun a => f (h a))).
Proof. intros; apply (Ex_bind E (fun a f => f (h a))); auto using Ex_ret. Qed.

Lemma Ex_mix {A} (E F : (A -> R) -> R) p :
  0 <= p <= 1 -> IsLaw E -> IsLaw F -> IsLaw (fun f => p * E f + (1 - p) * F f).
Proof.
  intros Hp HE HF; split; intros.
  - pose proof (mean_le (E:=E) f g H); pose proof (mean_le (E:=F) f g H); nra.
  - rewrite (mean_add (E:=E)), (mean_add (E:=F)); lra.
  - rewrite (mean_mul (E:=E)), (mean_mul (E:=F)); lra.
  - rewrite (mean_const (E:=E)), (mean_const (E:=F)); lra.
Qed.

(** * IID samples *)

Section IID.
  Context {X} (D : Distribution X).

  Global Instance Ex_ED : IsLaw (one_point D).
  Proof.
    unfold one_point; split; intros.
    - apply sum_le; intros a _.
      apply Rmult_le_compat_r; [apply mass_nonnegative|easy].
    - induction support; simpl; lra.
    - induction support; simpl; [|rewrite IHl]; lra.
    - rewrite sum_mul, mass_total; lra.
  Qed.

  Global Instance Ex_iid n : IsLaw (iid D n).
  Proof.
    induction n; [apply (Ex_ret [])|].
    apply (Ex_bind (one_point D) (fun x f => iid D n (fun z => f (x :: z))) Ex_ED).
    intro x; now apply (Ex_map _ (cons x)).
  Qed.

  (** Independent draws may be made in either order. *)
  Lemma ED_swap {A} (E : (A -> R) -> R) {HE : IsLaw E} f :
    E (fun a => one_point D (f a)) = one_point D (fun x => E (fun a => f a x)).
  Proof.
    unfold one_point; rewrite mean_sum.
    induction support; simpl; [auto|].
    rewrite IHl; f_equal.
    rewrite Rmult_comm, <- mean_mul; apply mean_ext; intro; lra.
  Qed.

  Lemma iid_swap {A} (E : (A -> R) -> R) {HE : IsLaw E} n :
    forall f, E (fun a => iid D n (f a)) = iid D n (fun z => E (fun a => f a z)).
  Proof.
    induction n; intro f; simpl; [auto|].
    rewrite (ED_swap E); apply mean_ext; intro x; apply IHn.
  Qed.

  (** Only samples of n points count. *)
  Lemma iid_le n : forall f g, (forall z, length z = n -> f z <= g z) -> iid D n f <= iid D n g.
  Proof.
    induction n; simpl; intros f g H; [auto|].
    apply mean_le; intro x.
    apply IHn; intros; apply H; simpl; auto.
  Qed.

  Lemma iid_ext n f g : (forall z, length z = n -> f z = g z) -> iid D n f = iid D n g.
  Proof. intros H; apply Rle_antisym; apply iid_le; intros; rewrite H; auto; lra. Qed.

  Lemma risk01 e : 0 <= risk D e <= 1.
  Proof.
    split; [apply (mean_at_least (E:=one_point D))|apply (mean_at_most (E:=one_point D))].
    all: intro; apply ind01.
  Qed.
End IID.

(** * Events as propositions, which is how the statements have them *)

Lemma indicator_true (P : Prop) : P -> indicator P = 1.
Proof. unfold indicator; destruct ClassicalDedekindReals.sig_not_dec; tauto. Qed.

Lemma indicator_false (P : Prop) : ~ P -> indicator P = 0.
Proof. unfold indicator; destruct ClassicalDedekindReals.sig_not_dec; tauto. Qed.

Lemma indicator_reflect P b : reflect P b -> indicator P = ind b.
Proof. intros []; [now apply indicator_true|now apply indicator_false]. Qed.

Lemma indicator_lt x y : indicator (x < y) = ind (ltb x y).
Proof. apply indicator_reflect, ltbP. Qed.

Lemma indicator01 P : 0 <= indicator P <= 1.
Proof. unfold indicator; destruct ClassicalDedekindReals.sig_not_dec; lra. Qed.

Lemma indicator_le (P Q : Prop) : (P -> Q) -> indicator P <= indicator Q.
Proof. intro H; unfold indicator; do 2 destruct ClassicalDedekindReals.sig_not_dec; try lra; tauto. Qed.

Lemma Pr_le {A} (law : Law A) {HL : IsLaw law} (P Q : A -> Prop) :
  (forall a, P a -> Q a) -> Pr law P <= Pr law Q.
Proof. intro H; unfold Pr; apply mean_le; intro; apply indicator_le, H. Qed.
