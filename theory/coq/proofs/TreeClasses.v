(** Lemma C. A class of chance p misleads with a probability of at most p times the bound, and the p sum to 1. *)

Require Export Extension_TreeClasses.
Require Import WeightedUnion Untouched.

Lemma choose_is_not_negative n : forall j, 0 <= choose n j.
Proof. induction n as [|n IH]; intros [|j]; simpl; try lra. pose proof (IH j); pose proof (IH (S j)); lra. Qed.

Lemma many_successes p n : 0 <= p <= 1 ->
  forall θ, Pr (binomial n p) (fun k => (θ <= k)%nat) <= choose n θ * p ^ θ.
Proof.
  intro Hp; unfold Pr; induction n as [|n IH]; intros [|θ].
  - simpl; pose proof (indicator01 (0 <= 0)%nat); lra.
  - simpl; rewrite indicator_false by lia; lra.
  - pose proof (Ex_Bin (S n) p Hp). apply mean_at_most; intro k.
    simpl; pose proof (indicator01 (0 <= k)%nat); lra.
  - pose proof (Ex_Bin n p Hp). cbn [binomial draw certainly with_chance choose].
    rewrite (mean_ext _ (fun k => indicator (θ <= k)%nat))
      by (intro; apply Rle_antisym; apply indicator_le; lia).
    pose proof (IH θ); pose proof (IH (S θ)).
    assert (0 <= binomial n p (fun k => indicator (S θ <= k)%nat)) by (apply mean_at_least; intro; apply indicator01).
    cbn [pow] in *; nra.
Qed.

Lemma classes_share_the_mass {Z} (D : Distribution Z) (class : Z -> nat) l :
  NoDup l -> sum l (fun y => risk D (fun x => class x =? y)) <= 1.
Proof.
  intro distinct; unfold risk. rewrite <- (mean_sum l (fun x y => if class x =? y then 1 else 0)).
  apply mean_at_most; intro x. induction distinct as [|y l new _ IH]; simpl; [lra|].
  destruct (Nat.eqb_spec (class x) y) as [->|]; [|lra].
  enough (none : sum l (fun other => if y =? other then 1 else 0) <= sum l (fun _ => 0))
    by (rewrite sum_const in none; lra).
  apply sum_le; intros other ?; destruct (Nat.eqb_spec y other) as [->|]; [easy|lra].
Qed.

Theorem tree_classes_holds : tree_classes.
Proof.
  intros Z D class n [|θ] μ Hμ Hθ; [lia|]. replace (S θ - 1)%nat with θ by lia.
  set (unseen := (1 - μ) ^ n / μ); set (crowded := choose n (S θ) * μ ^ θ).
  assert (unseen * μ = (1 - μ) ^ n) by (unfold unseen; field; lra).
  assert (0 <= unseen) by (pose proof (pow_le (1 - μ) n ltac:(lra)); nra).
  assert (0 <= crowded) by (apply Rmult_le_pos; [apply choose_is_not_negative|apply pow_le; lra]).
  set (p y := risk D (fun x => class x =? y)).
  set (misleads y k := μ <= p y /\ k = O \/ p y < μ /\ (S θ <= k)%nat).
  eapply Rle_trans; [|apply (weighted_union (iid D n) (fun _ => True) (fun y => (unseen + crowded) * p y)
    (fun y rows => misleads y (errors (fun x => class x =? y) rows)) _ (finite_iid D n))].
  - apply (Pr_le (iid D n)); intros rows [y ?]; now exists y.
  - intros y _; unfold Pr. rewrite (cnt_binomial D _ n (fun k => indicator (misleads y k))); fold (p y).
    assert (range : 0 <= p y <= 1) by apply risk01. pose proof (Ex_Bin n _ range).
    destruct (Rle_lt_dec μ (p y)).
    + apply Rle_trans with (Pr (binomial n (p y)) (fun k => k = O)).
      { apply (Pr_le (binomial n (p y))); intros k [[]|[]]; [easy|lra]. }
      rewrite binomial_point_mass, Nat.sub_0_r. replace (choose n 0) with 1 by now destruct n.
      pose proof (pow_incr (1 - p y) (1 - μ) n ltac:(lra)); simpl; nra.
    + apply Rle_trans with (Pr (binomial n (p y)) (fun k => (S θ <= k)%nat)).
      { apply (Pr_le (binomial n (p y))); intros k [[]|[]]; [lra|easy]. }
      eapply Rle_trans; [now apply many_successes|].
      assert (choose n (S θ) * p y ^ θ <= crowded)
        by (apply Rmult_le_compat_l; [apply choose_is_not_negative|apply pow_incr; lra]).
      cbn [pow]; nra.
  - intros l distinct _; rewrite sum_mul. pose proof (classes_share_the_mass D class l distinct : sum l p <= 1). nra.
Qed.
