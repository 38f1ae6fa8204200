Require Export Expectation.
Lemma Ex_Bin n p : 0 <= p <= 1 -> IsLaw (binomial n p).
Proof. intro H; induction n; [apply (Ex_ret O)|].
  apply (Ex_mix (fun f => binomial n p (fun j => f (S j))) (binomial n p)); auto. now apply (Ex_map _ S). Qed.
Lemma Bin_ext n p : forall f g, (forall j, (j <= n)%nat -> f j = g j) -> binomial n p f = binomial n p g.
Proof. induction n; simpl; intros f g H; [auto|]. f_equal; f_equal; apply IHn; intros; apply H; lia. Qed.
Theorem cnt_binomial {X} (D : Distribution X) e n : forall f, iid D n (fun z => f (errors e z)) = binomial n (risk D e) f.
Proof. induction n; intro f; simpl; [auto|]. rewrite <- !IHn.
  set (a := iid D n (fun z => f (S (errors e z)))). set (b := iid D n (fun z => f (errors e z))).
  transitivity (one_point D (fun x => (a - b) * ind (e x) + b)).
  - apply mean_ext; intro x. destruct (e x); simpl; fold a b; lra.
  - rewrite mean_add, mean_mul, mean_const. unfold risk, ind; lra. Qed.
Lemma Bin_mono n p p' : 0 <= p <= p' -> p' <= 1 -> forall f, (forall j, f j <= f (S j)) -> binomial n p f <= binomial n p' f.
Proof. intros H H'. induction n; intros f Hf; simpl; [lra|].
  pose proof (IHn f Hf). pose proof (IHn (fun j => f (S j)) (fun j => Hf (S j))).
  pose proof (@mean_le _ _ (Ex_Bin n p ltac:(lra)) _ _ Hf). nra. Qed.
Lemma Bin_mean n p : 0 <= p <= 1 -> binomial n p INR = INR n * p.
Proof. intro H; induction n; [simpl; lra|]. pose proof (Ex_Bin n p H). cbn [binomial draw certainly with_chance].
  rewrite (mean_ext (E:=binomial n p) _ (fun j => INR j + 1) S_INR), mean_add, mean_const, S_INR, IHn. lra. Qed.
Definition cdf n p m := binomial n p (fun j => ind (j <=? m)).
(* Any B that passes the tail test has its level. *)
Definition accepted n m d B := 1 <= B \/ (0 <= B /\ cdf n B m <= d).
Theorem binomial_level n p d (B : nat -> R) : 0 <= p <= 1 -> 0 <= d ->
  (forall m, accepted n m d (B m)) -> binomial n p (fun m => ind (ltb (B m) p)) <= d.
Proof. intros Hp Hd HB. pose proof (Ex_Bin n p Hp) as HE.
  rewrite (Bin_ext n p _ (fun m => ind (ltb (B m) p && (m <? S n)))).
  2:{ intros j Hj. destruct (Nat.ltb_spec j (S n)); [now rewrite andb_true_r|lia]. }
  apply (pvalue (E:=binomial n p) (fun m => m) (fun m => ltb (B m) p)); auto.
  intros m Hm. destruct (ltbP (B m) p); [|easy]. destruct (HB m) as [|[H0 H1]]; [lra|].
  assert (M : binomial n (B m) (fun j => -1 * ind (j <=? m)) <= binomial n p (fun j => -1 * ind (j <=? m))).
  { apply Bin_mono; try lra. intro j. destruct (Nat.leb_spec j m), (Nat.leb_spec (S j) m); simpl; try lra; lia. }
  rewrite (mean_mul (E:=binomial n p)), (@mean_mul _ _ (Ex_Bin n (B m) ltac:(lra))) in M. unfold cdf in H1. lra. Qed.
