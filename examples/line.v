(** The level of the PUB in line.py. By Hoeffding's lemma, the factor exp((μ − x)/2 − 1/32) has a mean of at most 1.
    If the bound is ever below μ, the product of those factors has reached 1/δ, and Ville's inequality applies. *)

From Given Require Import Level.
Require Import Calculus HoeffdingLemma Losses.

Theorem its_level_holds : its_level.
Proof.
  intros Z D loss N δ range Hδ. pose proof (mean_of_a_loss D loss range) as Hμ. set (μ := one_point D loss) in *.
  set (a := 1 / 2 * (μ - 1) + - (1 / 2 * (1 / 2) / 8)). set (b := 1 / 2 * μ + - (1 / 2 * (1 / 2) / 8)).
  set (factor x := exp b + (exp a - exp b) * loss x).
  apply Rle_trans with (δ * sum_below 1 (fun _ => 1)); [|simpl; lra].
  eapply Rle_trans; [|apply (ville D 1 (fun _ => factor) δ) with (N := N)].
  - apply Pr_iid_le. intros z size (n & look & short). exists n. set (seen := firstn n z) in *.
    assert (some : (0 < length seen)%nat) by (unfold seen; rewrite firstn_length; lia).
    enough (1 / δ <= product seen factor) by (simpl; lra). rewrite (inverse_as_exp δ) by lra.
    eapply Rle_trans; [|apply (product_above loss factor a b)].
    + apply exp_le. rewrite sample_total by easy. rewrite map_length, pow_1 in short. apply lt_0_INR in some.
      apply (Rmult_lt_compat_l (INR (length seen))) in short; [|easy].
      assert (INR (length seen) * / INR (length seen) * ln (1 / δ) = ln (1 / δ)) by (field; lra). unfold a, b. lra.
    + intros x _. pose proof (exp_convex _ a b (range x)). unfold factor. lra.
  - lra.
  - intros _ x. pose proof (exp_pos a). pose proof (exp_pos b). specialize (range x). unfold factor. nra.
  - intros _. unfold factor. rewrite mean_affine. fold μ. unfold a, b. rewrite !exp_plus, exp_Ropp.
    pose proof (hoeffding_lemma μ (1 / 2) Hμ ltac:(lra)). pose proof (exp_pos (1 / 2 * (1 / 2) / 8)).
    set (e := exp (_ / 8)) in *. assert (e * / e = 1) by (field; lra).
    assert (0 < / e) by now apply Rinv_0_lt_compat. nra.
  - intro. lra.
Qed.
