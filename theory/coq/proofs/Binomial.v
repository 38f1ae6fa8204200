(** The binomial law. A bound has its level if it fails only at counts whose lower tail is small. *)

Require Export Expectation.

Lemma Ex_Bin n p : 0 <= p <= 1 -> IsLaw (binomial n p).
Proof.
  intro H. induction n; [apply (Ex_ret O)|].
  apply (Ex_mix (fun f => binomial n p (fun j => f (S j))) (binomial n p)); auto.
  now apply (Ex_map _ S).
Qed.

(** Only the counts up to n matter. *)
Lemma Bin_ext n p : forall f g, (forall j, (j <= n)%nat -> f j = g j) -> binomial n p f = binomial n p g.
Proof.
  induction n; simpl; intros f g H; [auto|].
  f_equal; f_equal; apply IHn; intros; apply H; lia.
Qed.

Lemma Bin_le n p f g :
  0 <= p <= 1 -> (forall j, (j <= n)%nat -> f j <= g j) -> binomial n p f <= binomial n p g.
Proof.
  intros Hp H. pose proof (Ex_Bin n p Hp).
  rewrite (Bin_ext n p f (fun j => Rmin (f j) (g j))) by (intros; rewrite Rmin_left; auto).
  apply mean_le. intro. apply Rmin_r.
Qed.

(** The errors on n independent points are binomial. *)
Theorem cnt_binomial {X} (D : Distribution X) e n :
  forall f, iid D n (fun z => f (errors e z)) = binomial n (risk D e) f.
Proof.
  induction n; intro f; simpl; [auto|].
  rewrite <- !IHn.
  set (a := iid D n (fun z => f (S (errors e z)))).
  set (b := iid D n (fun z => f (errors e z))).
  transitivity (one_point D (fun x => (a - b) * ind (e x) + b)).
  - apply mean_ext; intro x. destruct (e x); simpl; fold a b; lra.
  - rewrite mean_add, mean_mul, mean_const. unfold risk, ind. lra.
Qed.

(** The mean of a rising function rises with p. *)
Lemma Bin_mono n p p' :
  0 <= p <= p' -> p' <= 1 -> forall f, (forall j, f j <= f (S j)) -> binomial n p f <= binomial n p' f.
Proof.
  intros H H'. induction n; intros f Hf; simpl; [lra|].
  pose proof (IHn f Hf).
  pose proof (IHn (fun j => f (S j)) (fun j => Hf (S j))).
  pose proof (@mean_le _ _ (Ex_Bin n p ltac:(lra)) _ _ Hf).
  nra.
Qed.

Lemma Bin_mean n p : 0 <= p <= 1 -> binomial n p INR = INR n * p.
Proof.
  intro H. induction n; [simpl; lra|].
  pose proof (Ex_Bin n p H).
  cbn [binomial draw certainly with_chance].
  rewrite (mean_ext (E:=binomial n p) _ (fun j => INR j + 1) S_INR).
  rewrite mean_add, mean_const, S_INR, IHn. lra.
Qed.

Definition cdf n p m := binomial n p (fun j => ind (j <=? m)).

Lemma cdf_is_Pr n p m : Pr (binomial n p) (fun j => (j <= m)%nat) = cdf n p m.
Proof. apply Bin_ext. intros. apply indicator_reflect, Nat.leb_spec0. Qed.

Lemma cdf_falls_with_p n p p' m : 0 <= p <= p' -> p' <= 1 -> cdf n p' m <= cdf n p m.
Proof.
  intros H H'.
  assert (Rise : binomial n p (fun j => -1 * ind (j <=? m)) <= binomial n p' (fun j => -1 * ind (j <=? m))).
  { apply Bin_mono; auto. intro j.
    destruct (Nat.leb_spec j m), (Nat.leb_spec (S j) m); simpl; try lra; lia. }
  rewrite (@mean_mul _ _ (Ex_Bin n p ltac:(lra))), (@mean_mul _ _ (Ex_Bin n p' ltac:(lra))) in Rise.
  unfold cdf. lra.
Qed.

(** The lower tail at the count seen is a p-value. *)
Theorem binomial_event_level n p δ (event : nat -> Prop) :
  0 <= p <= 1 -> 0 <= δ -> (forall m, (m <= n)%nat -> event m -> cdf n p m <= δ) ->
  Pr (binomial n p) event <= δ.
Proof.
  intros Hp Hδ Small. pose proof (Ex_Bin n p Hp).
  set (rejected m := negb (ltb δ (cdf n p m))).
  eapply Rle_trans; [|apply (pvalue (E:=binomial n p) (fun m => m) rejected δ (S n) Hδ)]; unfold rejected.
  - apply Bin_le; auto. intros m Hm.
    destruct (Nat.ltb_spec m (S n)); [|lia].
    destruct (ltbP δ (cdf n p m)); [|apply indicator01].
    rewrite indicator_false; [apply ind01|]. intros Tail%Small; [lra|auto].
  - intro m. fold (cdf n p m). destruct (ltbP δ (cdf n p m)); [easy|lra].
Qed.

(** A risk bound B that passes the tail test can be below p only at a count whose tail is small. *)
Definition accepted n m d B := 1 <= B \/ (0 <= B /\ cdf n B m <= d).

Lemma accepted_tail n m d B p : accepted n m d B -> B < p <= 1 -> cdf n p m <= d.
Proof.
  intros [|[Sign Tail]] Hp; [lra|].
  eapply Rle_trans; [apply cdf_falls_with_p|exact Tail]; lra.
Qed.
