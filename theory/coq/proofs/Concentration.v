(* Hoeffding's and Serfling's inequalities, and the levels of G_IID and G_WOR. *)
Require Import Hypergeometric HoeffdingLemma.
Lemma exp_le x y : x <= y -> exp x <= exp y. Proof. intros [H| ->]; [left; now apply exp_increasing|lra]. Qed.
Lemma chernoff {A} (E : (A -> R) -> R) {HE : IsLaw E} (Y : A -> R) (ev : A -> bool) v s L : 0 < v -> 0 <= s -> v * L <= 2 * s * s ->
  (forall x, 0 <= x -> E (fun a => exp (x * Y a)) <= exp (x * x * v / 8)) -> (forall a, ev a = true -> s <= Y a) -> E (fun a => ind (ev a)) <= exp (- L).
Proof. intros Hv Hs HL M H. set (x := 4 * s / v). assert (IsLaw : x * v = 4 * s) by (unfold x; field; lra). assert (Hx : 0 <= x) by nra.
  apply Rle_trans with (E (fun a => exp (- x * s) * exp (x * Y a))).
  - apply mean_le; intro a. rewrite <- exp_plus. specialize (H a). destruct (ev a); simpl; [rewrite <- exp_0; apply exp_le; specialize (H eq_refl); nra|left; apply exp_pos].
  - rewrite mean_mul. eapply Rle_trans; [apply Rmult_le_compat_l; [left; apply exp_pos|now apply M]|]. rewrite <- exp_plus. apply exp_le.
    rewrite (Rmult_assoc x x v), IsLaw. enough (2 * L <= x * s) by lra. apply Rmult_le_reg_r with v; nra. Qed.
Lemma step p x A B v : 0 <= p <= 1 -> 0 <= x -> (p = 0 \/ A <= exp (x * (p - 1)) * exp v) -> (p = 1 \/ B <= exp (x * p) * exp v) -> p * A + (1 - p) * B <= exp (x * x / 8 + v).
Proof. intros Hp Hx HA HB. rewrite exp_plus. eapply Rle_trans; [|apply Rmult_le_compat_r; [left; apply exp_pos|now apply (hoeffding_lemma p x)]].
  rewrite (Rmult_plus_distr_r _ _ (exp v)), !Rmult_assoc. apply Rplus_le_compat; [destruct HA as [->|]|destruct HB as [->|]]; try lra; apply Rmult_le_compat_l; lra. Qed.
Lemma shift {A} (E : (A -> R) -> R) {HE : IsLaw E} f g c b : (forall a, f a = c + g a) -> E (fun a => exp (g a)) <= b -> E (fun a => exp (f a)) <= exp c * b.
Proof. intros H L. rewrite (mean_ext _ (fun a => exp c * exp (g a))) by (intro; now rewrite H, exp_plus). rewrite mean_mul. pose proof (exp_pos c); nra. Qed.
Lemma Bin_mgf p x n : 0 <= p <= 1 -> 0 <= x -> binomial n p (fun m => exp (x * (INR n * p - INR m))) <= exp (x * x * INR n / 8).
Proof. intros Hp Hx. induction n; [simpl; apply exp_le; lra|]. pose proof (Ex_Bin n p Hp). cbn [binomial draw certainly with_chance].
  replace (x * x * INR (S n) / 8) with (x * x / 8 + x * x * INR n / 8) by (rewrite S_INR; lra).
  apply step; auto; right; (eapply (shift (binomial n p)); [|exact IHn]); intro; rewrite !S_INR; lra. Qed.
Theorem G_IID_level n p L : (0 < n)%nat -> 0 <= p <= 1 -> 0 <= L -> binomial n p (fun m => ind (ltb (INR m / INR n + sqrt (L / (2 * INR n))) p)) <= exp (- L).
Proof. intros Hn%lt_0_INR Hp HL. pose proof (Ex_Bin n p Hp). set (g := sqrt _). assert (0 <= g) by apply sqrt_pos.
  assert (G : g * g * (2 * INR n) = L). { unfold g; rewrite sqrt_sqrt; [field; lra|apply Rle_mult_inv_pos; lra]. }
  apply (chernoff (binomial n p) (fun m => INR n * p - INR m) _ (INR n) (INR n * g)); auto using Bin_mgf; [nra|rewrite <- G; lra|].
  intros m. destruct (ltbP (INR m / INR n + g) p); [intros _|easy]. assert (INR m / INR n * INR n = INR m) by (field; lra). nra. Qed.
Definition world K b := repeat true K ++ repeat false b.
Lemma world_len K b : length (world K b) = (K + b)%nat. Proof. unfold world; now rewrite app_length, !repeat_length. Qed.
Lemma world_cnt K b : errors (fun x => x) (world K b) = K. Proof. unfold world; induction K; simpl; [induction b|]; auto. Qed.
(* Serfling, with the marked items as the draws: the variance proxy is K(N-K+1)/N. *)
Theorem serfling_mgf x b K : 0 <= x -> forall n r, (n <= K + b)%nat -> 0 <= r -> r * INR (K + b) = INR K ->
  random_split (world K b) n (fun s => exp (x * (r * INR n - INR (errors (fun x => x) (fst s))))) <= exp (x * x * (r * (INR b + 1)) / 8).
Proof. intro Hx. pose proof (pos_INR b) as Hb. induction K; intros n r Hn Hr E.
  - apply mean_at_most; intro s. apply exp_le. apply le_INR in Hn. pose proof (pos_INR (errors (fun x => x) (fst s))). simpl in *.
    assert (r * INR n <= 0) by nra. assert (0 <= x * x * (r * (INR b + 1))) by (apply Rmult_le_pos; nra). nra.
  - change (world (S K) b) with (true :: world K b). cbn [random_split fst errors draw certainly with_chance]. rewrite world_len. pose proof (a_eq n (K + b) Hn) as A. pose proof (a01 n (K + b)) as A1. set (a := Rmin _ _) in *.
    assert (R : exists r', 0 <= r' <= 1 /\ r' * INR (K + b) = INR K).
    { destruct K; [exists 0; simpl; lra|]. exists (INR (S K) / INR (S K + b)). rewrite plus_INR at 4. apply frac; lia. }
    destruct R as (r' & R1 & R2). cbn [plus] in *. rewrite !S_INR in *. pose proof (pos_INR (K + b)) as HN. pose proof (plus_INR K b) as N. set (N' := INR (K + b)) in *.
    assert (E1 : r * INR n = a * (INR K + 1)) by (rewrite <- A, <- E; lra). assert (E2 : r' * INR n = a * (INR K + r')) by (rewrite <- A, <- R2; lra).
    eapply Rle_trans; [apply (step a (x * (1 - r')) _ _ (x * x * (r' * (INR b + 1)) / 8)); [auto|nra| |]|].
    + destruct n; [left; simpl in A; nra|right]. eapply (shift (random_split _ _)); [|apply (IHK n r'); try lia; lra]. intro s. rewrite E1. rewrite !S_INR in *. apply (f_equal (Rmult x)) in E2. lra.
    + destruct (Nat.eq_dec n (S (K + b))) as [->|]; [left; rewrite S_INR in A; fold N' in A; nra|right].
      eapply (shift (random_split _ _)); [|apply (IHK n r'); try lia; lra]. intro s. rewrite E1, E2. lra.
    + apply exp_le. enough ((1 - r') * (1 - r') + r' * (INR b + 1) <= r * (INR b + 1)) by (assert (0 <= x * x) by nra; nra).
      apply Rmult_le_reg_r with (N' + 1); [lra|]. assert (T : (1 - r') * N' = INR b) by lra.
      pose proof (f_equal (Rmult (1 - r')) T). pose proof (f_equal (Rmult (INR b + 1)) R2). pose proof (f_equal (Rmult (INR b + 1)) E). assert (0 <= r' * (1 - r')) by nra. lra. Qed.
Definition G_WOR n n' m L := let c := INR (n + n') / INR n * sqrt (L / 2) in
  (c * c + c * sqrt (c * c + 4 * INR (n + n') * (INR m / INR n))) / (2 * INR n').
Theorem G_WOR_level {X} (e : X -> bool) z n n' L : (0 < n)%nat -> (0 < n')%nat -> 0 <= L -> length z = (n + n')%nat ->
  random_split z n (fun s => ind (ltb (INR n' * (INR (errors e (fst s)) / INR n + G_WOR n n' (errors e (fst s)) L)) (INR (errors e (snd s))))) <= exp (- L).
Proof. intros Hn%lt_0_INR Hn'%lt_0_INR HL Hz. apply (tail_level e z n _ (fun m => INR n' * (INR m / INR n + G_WOR n n' m L))); [lia|left; apply exp_pos|].
  intros m k HK F. pose proof (cnt_len e z) as KL. rewrite Hz in *. rewrite HK in KL. clear HK Hz z e. set (K := (m + k)%nat) in *. set (b := (n + n' - K)%nat).
  assert (Nb : (K + b = n + n')%nat) by lia. pose proof (split_cdf (fun x => x) (world K b) n m) as S. rewrite world_len, world_cnt, Nb in S. rewrite <- S by lia. clear S.
  unfold G_WOR in F. pose proof (plus_INR n n') as HN. set (N := INR (n + n')) in *. set (h := sqrt (L / 2)) in *. assert (H0 : 0 <= h) by apply sqrt_pos. assert (H1 : h * h = L / 2) by (apply sqrt_sqrt; lra).
  set (c := N / INR n * h) in *. assert (0 <= c) by (apply Rmult_le_pos; auto; apply Rle_mult_inv_pos; lra).
  set (mu := INR m / INR n) in *. assert (Mu : mu * INR n = INR m) by (unfold mu; field; lra). pose proof (pos_INR m). assert (0 <= mu) by nra. assert (0 <= N * mu) by nra.
  set (w := sqrt (c * c + _)) in *. assert (W0 : 0 <= w) by apply sqrt_pos. assert (W1 : w * w = c * c + 4 * N * mu) by (apply sqrt_sqrt; nra).
  pose proof (plus_INR m k) as EK. fold K in EK. set (y := INR K - N * mu).
  assert (Y : c * w < 2 * y - c * c). { replace (INR n' * _) with (INR n' * mu + (c * c + c * w) / 2) in F by (field; lra). unfold y; rewrite HN; lra. }
  assert (0 <= c * w) by nra. assert (Y0 : 0 < y) by nra. assert (K0 : 0 < INR K) by (unfold y in Y0; lra).
  assert (Y2 : c * c * INR K <= y * y). { assert (Q : c * c * (w * w) <= (2 * y - c * c) * (2 * y - c * c)) by (replace (c * c * (w * w)) with (c * w * (c * w)) by lra; apply Rmult_le_compat; lra). rewrite W1 in Q. unfold y in *; lra. }
  set (r := INR K / N). assert (Er : r * N = INR K) by (unfold r; field; lra). assert (0 < r) by (apply Rdiv_lt_0_compat; lra). set (u := INR n / N). assert (0 < u) by (apply Rdiv_lt_0_compat; lra).
  apply (chernoff (random_split _ n) (fun s => r * INR n - INR (errors (fun x => x) (fst s))) _ (INR K) (u * y)); auto.
  - left; now apply Rmult_lt_0_compat.
  - replace L with (2 * (u * u * (c * c))) by (replace L with (2 * (h * h)) by lra; unfold u, c; field; lra).
    apply (Rmult_le_compat_l (u * u)) in Y2; [lra|apply Rle_0_sqr].
  - intros x Hx. eapply Rle_trans; [apply serfling_mgf; auto; [lia|lra|now rewrite Nb]|]. apply exp_le.
    assert (Q : INR b + 1 <= N) by (rewrite <- S_INR; apply le_INR; apply (INR_lt 0) in K0; lia).
    apply (Rmult_le_compat_l r), (Rmult_le_compat_l (x * x)) in Q; [rewrite Er in Q; lra|apply Rle_0_sqr|lra].
  - intros s Q%Nat.leb_le%le_INR. replace (u * y) with (r * INR n - INR m) by (unfold u, y, r, mu; field; lra). lra. Qed.
