(** Hoeffding's and Serfling's inequalities, as bounds on the binomial and hypergeometric lower tails.

    Each bounds the moment generating function one draw at a time, by Hoeffding's lemma, and then takes
    Chernoff's step. *)

Require Export Hypergeometric Calculus.
Require Import HoeffdingLemma.

(** Markov's inequality for exp(xY), at x = 4s/v. *)
Lemma chernoff {A} (E : Law A) {HE : IsLaw E} (Y : A -> R) (event : A -> bool) v s L :
  0 < v -> 0 <= s -> v * L <= 2 * s * s ->
  (forall x, 0 <= x -> E (fun a => exp (x * Y a)) <= exp (x * x * v / 8)) ->
  (forall a, event a = true -> s <= Y a) ->
  E (fun a => ind (event a)) <= exp (- L).
Proof.
  intros Hv Hs HL Mgf Large. set (x := 4 * s / v).
  assert (Best : x * v = 4 * s) by (unfold x; field; lra).
  assert (Hx : 0 <= x) by nra.
  apply Rle_trans with (E (fun a => exp (- x * s) * exp (x * Y a))).
  - apply mean_le; intro a. rewrite <- exp_plus. specialize (Large a).
    destruct (event a); simpl; [|left; apply exp_pos].
    rewrite <- exp_0. apply exp_le. specialize (Large eq_refl). nra.
  - rewrite mean_mul.
    eapply Rle_trans; [apply Rmult_le_compat_l; [left; apply exp_pos|now apply Mgf]|].
    rewrite <- exp_plus, (Rmult_assoc x x v), Best. apply exp_le.
    enough (2 * L <= x * s) by lra. apply Rmult_le_reg_r with v; nra.
Qed.

(** One draw adds x²/8 to the exponent. A branch that has no chance needs no bound. *)
Lemma mgf_step p x A B v :
  0 <= p <= 1 -> 0 <= x ->
  (p = 0 \/ A <= exp (x * (p - 1)) * exp v) -> (p = 1 \/ B <= exp (x * p) * exp v) ->
  p * A + (1 - p) * B <= exp (x * x / 8 + v).
Proof.
  intros Hp Hx HA HB. rewrite exp_plus.
  eapply Rle_trans; [|apply Rmult_le_compat_r; [left; apply exp_pos|now apply (hoeffding_lemma p x)]].
  rewrite (Rmult_plus_distr_r _ _ (exp v)), !Rmult_assoc.
  apply Rplus_le_compat; [destruct HA as [->|]|destruct HB as [->|]]; try lra; apply Rmult_le_compat_l; lra.
Qed.

Lemma mgf_shift {A} (E : Law A) {HE : IsLaw E} f g c b :
  (forall a, f a = c + g a) -> E (fun a => exp (g a)) <= b -> E (fun a => exp (f a)) <= exp c * b.
Proof.
  intros Shift Bound.
  rewrite (mean_ext _ (fun a => exp c * exp (g a))) by (intro; now rewrite Shift, exp_plus).
  rewrite mean_mul. pose proof (exp_pos c). nra.
Qed.

(** * With replacement *)

Lemma Bin_mgf p x n :
  0 <= p <= 1 -> 0 <= x -> binomial n p (fun m => exp (x * (INR n * p - INR m))) <= exp (x * x * INR n / 8).
Proof.
  intros Hp Hx. induction n; [simpl; apply exp_le; lra|].
  pose proof (Ex_Bin n p Hp). cbn [binomial draw certainly with_chance].
  replace (x * x * INR (S n) / 8) with (x * x / 8 + x * x * INR n / 8) by (rewrite S_INR; lra).
  apply mgf_step; auto; right; (eapply (mgf_shift (binomial n p)); [|exact IHn]); intro; rewrite !S_INR; lra.
Qed.

Theorem hoeffding_tail n p m s L :
  (0 < n)%nat -> 0 <= p <= 1 -> 0 <= s <= INR n * p - INR m -> INR n * L <= 2 * s * s ->
  cdf n p m <= exp (- L).
Proof.
  intros Hn%lt_0_INR Hp Hs HL. pose proof (Ex_Bin n p Hp).
  apply (chernoff (binomial n p) (fun j => INR n * p - INR j) _ (INR n) s); auto using Bin_mgf; [lra|].
  intros j Few%Nat.leb_le%le_INR. lra.
Qed.

(** * Without replacement

    The law of the count depends only on how many points are marked, so list the K marked ones first. They
    are then the draws, and the b others add nothing. *)
Definition marked_first K b := repeat true K ++ repeat false b.

Lemma marked_first_length K b : length (marked_first K b) = (K + b)%nat.
Proof. unfold marked_first. now rewrite app_length, !repeat_length. Qed.

Lemma marked_first_errors K b : errors (fun x => x) (marked_first K b) = K.
Proof. unfold marked_first. induction K; simpl; [induction b|]; auto. Qed.

Lemma hcdf_as_mean N K n m : (K <= N)%nat -> (n <= N)%nat ->
  hcdf N K n m = random_split (marked_first K (N - K)) n (fun s => ind (errors (fun x => x) (fst s) <=? m)).
Proof.
  intros HK Hn. rewrite split_cdf; rewrite marked_first_length, ?marked_first_errors; [f_equal|]; lia.
Qed.

(** The share of the points that are marked, even if there are no points. *)
Lemma marked_share K b : exists r, 0 <= r <= 1 /\ r * INR (K + b) = INR K.
Proof.
  destruct K; [exists 0; simpl; lra|].
  exists (INR (S K) / INR (S K + b)). rewrite plus_INR.
  pose proof (lt_0_INR (S K) ltac:(lia)). pose proof (pos_INR b).
  assert (INR (S K) / (INR (S K) + INR b) * (INR (S K) + INR b) = INR (S K)) by (field; lra).
  nra.
Qed.

(** One more marked point has the range 1 − r′, whose square fits in the growth of r·(b + 1). *)
Lemma proxy_grows K b r r' :
  0 <= K + b -> 0 <= r' <= 1 -> r' * (K + b) = K -> r * (K + b + 1) = K + 1 ->
  (1 - r') * (1 - r') + r' * (b + 1) <= r * (b + 1).
Proof.
  intros HN Hr' Before After.
  apply Rmult_le_reg_r with (K + b + 1); [lra|].
  pose proof (f_equal (Rmult (1 - r')) Before).
  pose proof (f_equal (Rmult (r' * (1 - r'))) Before).
  pose proof (f_equal (Rmult (b + 1)) Before).
  pose proof (f_equal (Rmult (b + 1)) After).
  assert (0 <= r' * (1 - r')) by nra. lra.
Qed.

(** With r = K/N, the variance proxy is K(N − K + 1)/N. *)
Theorem serfling_mgf x b K : 0 <= x -> forall n r, (n <= K + b)%nat -> 0 <= r -> r * INR (K + b) = INR K ->
  random_split (marked_first K b) n (fun s => exp (x * (r * INR n - INR (errors (fun x => x) (fst s)))))
  <= exp (x * x * (r * (INR b + 1)) / 8).
Proof.
  intro Hx. pose proof (pos_INR b) as Hb. induction K; intros n r Hn Hr Share.
  - apply mean_at_most; intro s. apply exp_le. apply le_INR in Hn.
    pose proof (pos_INR (errors (fun x => x) (fst s))). simpl in *.
    assert (r * INR n <= 0) by nra.
    assert (0 <= x * x * (r * (INR b + 1))) by (apply Rmult_le_pos; nra).
    nra.
  - change (marked_first (S K) b) with (true :: marked_first K b).
    cbn [random_split fst errors draw certainly with_chance]. rewrite marked_first_length.
    pose proof (a_eq n (K + b) Hn) as Chance. pose proof (a01 n (K + b)). set (a := Rmin _ _) in *.
    destruct (marked_share K b) as (r' & Hr' & Share').
    cbn [plus] in *. rewrite !S_INR in *. pose proof (pos_INR (K + b)).
    assert (Mean : r * INR n = a * (INR K + 1)) by (rewrite <- Chance, <- Share; lra).
    assert (Mean' : r' * INR n = a * (INR K + r')) by (rewrite <- Chance, <- Share'; lra).
    eapply Rle_trans;
      [apply (mgf_step a (x * (1 - r')) _ _ (x * x * (r' * (INR b + 1)) / 8)); [auto|nra| |]|].
    + destruct n; [left; simpl in Chance; nra|right].
      eapply (mgf_shift (random_split _ _)); [|apply (IHK n r'); try lia; lra].
      intro s. rewrite Mean, !S_INR in *. apply (f_equal (Rmult x)) in Mean'. lra.
    + destruct (Nat.eq_dec n (S (K + b))) as [->|]; [left; rewrite S_INR in Chance; nra|right].
      eapply (mgf_shift (random_split _ _)); [|apply (IHK n r'); try lia; lra].
      intro s. rewrite Mean, Mean'. lra.
    + apply exp_le. rewrite plus_INR in *.
      assert (Grows := proxy_grows (INR K) (INR b) r r' ltac:(lra) Hr' Share' Share).
      apply (Rmult_le_compat_l (x * x)) in Grows; [lra|apply Rle_0_sqr].
Qed.

(** Serfling's inequality with the marked points as the draws. *)
Theorem serfling_tail_marked N K n m s L :
  (0 < K <= N)%nat -> (n <= N)%nat -> 0 <= s <= INR K / INR N * INR n - INR m ->
  INR K / INR N * (INR N - INR K + 1) * L <= 2 * s * s ->
  hcdf N K n m <= exp (- L).
Proof.
  intros HK Hn Hs HL. rewrite hcdf_as_mean by lia. rewrite <- minus_INR in HL by lia.
  assert (0 < INR N) by (apply lt_0_INR; lia).
  assert (0 < INR K / INR N) by (apply Rdiv_lt_0_compat; apply lt_0_INR; lia).
  pose proof (pos_INR (N - K)).
  apply (chernoff (random_split _ n) (fun s => INR K / INR N * INR n - INR (errors (fun x => x) (fst s))) _
           (INR K / INR N * (INR (N - K) + 1)) s); [nra|lra|lra| |].
  - intros x Hx. apply serfling_mgf; [auto|lia|lra|].
    replace (K + (N - K))%nat with N by lia. field. lra.
  - intros split Few%Nat.leb_le%le_INR. lra.
Qed.

(** Serfling's inequality as he states it, by the symmetry of the hypergeometric law. *)
Theorem serfling_tail N K n m s L :
  (K <= N)%nat -> (0 < n <= N)%nat -> 0 <= s <= INR K / INR N - INR m / INR n ->
  (INR N - INR n + 1) / INR N * L <= 2 * INR n * s * s ->
  hcdf N K n m <= exp (- L).
Proof.
  intros HK Hn Hs HL. rewrite hcdf_symmetric by lia.
  assert (0 < INR n) by (apply lt_0_INR; lia).
  assert (INR m / INR n * INR n = INR m) by (field; lra).
  apply (serfling_tail_marked N n K m (INR n * s)); auto; nra.
Qed.
