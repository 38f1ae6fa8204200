(** Each PUB for a loss is a product of factors whose mean is at most 1. *)

Require Export Ville.
Require Import Calculus HoeffdingLemma.

Lemma mean_affine {Z} (D : Distribution Z) loss a b : one_point D (fun x => a + b * loss x) = a + b * one_point D loss.
Proof. now rewrite mean_add, mean_const, mean_mul. Qed.

Lemma mean_of_a_loss {Z} (D : Distribution Z) loss : is_loss loss -> 0 <= one_point D loss <= 1.
Proof. intro H; split; [apply (mean_at_least (E:=one_point D))|apply (mean_at_most (E:=one_point D))]; apply H. Qed.

Theorem variance_is_no_pub_holds : variance_is_no_pub.
Proof.
  unshelve epose (D := Build_Distribution unit [tt] (fun _ => 1) _ _); [intro; lra|simpl; lra|].
  assert (range : is_loss (fun _ : unit => 1)) by (intro; lra).
  assert (short : sample_variance [1] < 1 * 1 + 0) by (unfold sample_variance, sample_mean; simpl; nra).
  split; intro pub; [specialize (pub unit D _ (1 / 2) range)|specialize (pub unit D _ 1%nat (1 / 2) range)];
    unfold Pr in pub; cbn [iid draw certainly] in pub; unfold one_point in pub; simpl in pub;
    rewrite indicator_true in pub; try lra.
  exists 1%nat; split; [lia|exact short].
Qed.

(** * Betting *)

Lemma factor_rises c x p q : 0 <= c <= 1 -> 0 <= x <= 1 -> p <= q < 1 ->
  0 <= 1 - c + c * (1 - x) / (1 - p) <= 1 - c + c * (1 - x) / (1 - q).
Proof.
  intros Hc Hx Hp; assert (0 < / (1 - p)) by (apply Rinv_0_lt_compat; lra).
  assert (/ (1 - p) <= / (1 - q)) by (apply Rinv_le_contravar; lra).
  assert (0 <= c * (1 - x)) by nra; unfold Rdiv; nra.
Qed.

Lemma ever_rich {Z} (D : Distribution Z) loss N K weight stake δ : is_loss loss -> are_bets K weight stake -> 0 < δ ->
  Pr (iid D N) (fun z => exists p, p < one_point D loss /\
    exists n, 1 / δ <= wealth K weight stake (map loss (firstn n z)) p) <= δ.
Proof.
  intros range (positive & total & stakes) Hδ; pose proof (mean_of_a_loss D loss range).
  apply nested_events; [lra| |].
  - intros p q ? ?; destruct (Rle_lt_dec p q); [left|right]; intros z [n rich]; exists n;
      apply (Rle_trans _ _ _ rich), sumn_le; intros k _; apply Rmult_le_compat_l; auto;
      rewrite !product_of_map; apply product_le; intro; apply factor_rises; auto; lra.
  - intros p low; set (f k x := 1 - stake k + stake k * (1 - loss x) / (1 - p)).
    apply Rle_trans with (δ * sum_below K weight); [|nra].
    eapply Rle_trans; [|apply (ville D K f δ Hδ) with (N := N); auto].
    + apply Pr_iid_le; intros z _ [n rich]; exists n.
      apply (Rle_trans _ _ _ rich), sumn_le; intros; rewrite product_of_map; now right.
    + intros; apply (factor_rises _ _ p p); auto; lra.
    + intro k; set (odds := stake k / (1 - p)).
      rewrite (mean_ext _ (fun x => (1 - stake k + odds) + - odds * loss x)) by (intro; unfold f, odds; field; lra).
      rewrite mean_affine; assert (odds * (1 - p) = stake k) by (unfold odds; field; lra).
      specialize (stakes k); assert (0 <= odds) by nra; nra.
Qed.

Theorem pub_betting_holds : pub_betting.
Proof.
  intros Z D loss B n K weight stake δ ? ? ?; eapply Rle_trans; [|now apply (ever_rich D loss n K weight stake)].
  apply Pr_iid_le; intros z _ []; exists (B z); split; [easy|]; exists (length z); now rewrite firstn_all.
Qed.

Theorem pub_anytime_betting_holds : pub_anytime_betting.
Proof.
  intros Z D loss B N K weight stake δ ? ? ?; eapply Rle_trans; [|now apply (ever_rich D loss N K weight stake)].
  apply Pr_iid_le; intros z _ (n & _ & ? & ?); eauto.
Qed.

(** * Convexity *)

Lemma exp_convex x a b : 0 <= x <= 1 -> exp (x * a + (1 - x) * b) <= x * exp a + (1 - x) * exp b.
Proof.
  intro Hx; set (m := x * a + (1 - x) * b).
  assert (tangent : forall u, exp m * (1 + (u - m)) <= exp u).
  { intro u; replace u with (m + (u - m)) at 2 by lra; rewrite exp_plus.
    apply Rmult_le_compat_l; [left; apply exp_pos|apply exp_ineq1_le]. }
  replace (exp m) with (x * (exp m * (1 + (a - m))) + (1 - x) * (exp m * (1 + (b - m)))) by (unfold m; ring).
  apply Rplus_le_compat; apply Rmult_le_compat_l; auto; lra.
Qed.

Lemma sample_total {Z} (loss : Z -> R) z : (0 < length z)%nat -> sum z loss = INR (length z) * sample_mean (map loss z).
Proof. intro H; apply lt_0_INR in H; unfold sample_mean; rewrite map_length, sum_of_map; change (fun a => loss a) with loss; field; lra. Qed.

Lemma product_above {Z} (loss f : Z -> R) a b z : (forall x, In x z -> exp (loss x * a + (1 - loss x) * b) <= f x) ->
  exp (sum z loss * a + (INR (length z) - sum z loss) * b) <= product z f.
Proof.
  induction z as [|x z IH]; intro each; [simpl; rewrite <- exp_0; apply exp_le; lra|].
  cbn [sum length product]; rewrite S_INR.
  eapply Rle_trans; [|apply Rmult_le_compat; [| |apply each; now left|apply IH; intros; apply each; now right];
    left; apply exp_pos].
  rewrite <- exp_plus; apply exp_le; lra.
Qed.

Lemma inverse_as_exp δ : 0 < δ -> 1 / δ = exp (ln (1 / δ)).
Proof. intro; rewrite exp_ln; [easy|apply Rdiv_lt_0_compat; lra]. Qed.

Theorem loss_hoeffding_holds : loss_hoeffding.
Proof.
  intros n Hn Z D loss δ range Hδ; pose proof (mean_of_a_loss D loss range) as Hμ; pose proof (lt_0_INR n Hn).
  set (μ := one_point D loss) in *; set (g := G_IID n O δ); assert (0 <= g) by apply sqrt_pos.
  assert (square : 2 * INR n * (g * g) = ln (1 / δ)).
  { unfold g, G_IID; rewrite sqrt_sqrt; [field; lra|]; apply Rle_mult_inv_pos; [now apply log_inverse_nonnegative|lra]. }
  set (a := 4 * g * (μ - 1) + - (4 * g * (4 * g) / 8)); set (b := 4 * g * μ + - (4 * g * (4 * g) / 8)).
  eapply Rle_trans; [|apply (markov_for_a_product D (fun x => exp b + (exp a - exp b) * loss x) n δ); [lra| |]].
  - apply Pr_iid_le; intros z size short; rewrite (inverse_as_exp δ) by lra.
    eapply Rle_trans; [|apply (product_above loss _ a b); intros x _; pose proof (exp_convex _ a b (range x)); lra].
    apply exp_le; rewrite sample_total, size, <- square by lia; unfold a, b.
    assert (0 <= INR n * g * (μ - sample_mean (map loss z) - g)) by (apply Rmult_le_pos; nra); lra.
  - intro x; pose proof (exp_pos a); pose proof (exp_pos b); specialize (range x); nra.
  - rewrite mean_affine; fold μ; unfold a, b; rewrite !exp_plus, exp_Ropp.
    pose proof (hoeffding_lemma μ (4 * g) Hμ ltac:(lra)); pose proof (exp_pos (4 * g * (4 * g) / 8)).
    set (e := exp (_ / 8)) in *; assert (e * / e = 1) by (field; lra).
    assert (0 < / e) by (now apply Rinv_0_lt_compat); nra.
Qed.

(** Chernoff's bound, at any p up to the true mean. *)
Lemma mean_seldom_low {Z} (D : Distribution Z) loss n r p δ : is_loss loss -> (0 < n)%nat -> 0 < δ ->
  0 <= r <= p -> p < one_point D loss -> ln (1 / δ) <= INR n * kl r p ->
  Pr (iid D n) (fun z => sample_mean (map loss z) <= r) <= δ.
Proof.
  intros range Hn Hδ Hr Hp far; pose proof (mean_of_a_loss D loss range); pose proof (lt_0_INR n Hn).
  unfold kl in far; set (u := r / p) in *; set (v := (1 - r) / (1 - p)) in *.
  assert (v * (1 - p) = 1 - r) by (unfold v; field; lra); assert (1 <= v) by nra.
  assert (u * p = r /\ 0 <= u <= 1) as [? Hu].
  { destruct (Req_dec r 0) as [E|]; [unfold u; rewrite E; lra|].
    assert (u * p = r) by (unfold u; field; lra); assert (0 < p) by lra; nra. }
  eapply Rle_trans; [|apply (markov_for_a_product D (fun x => v + (u - v) * loss x) n δ Hδ)].
  - apply Pr_iid_le; intros z size low; rewrite (inverse_as_exp δ Hδ).
    pose proof (sample_total loss z ltac:(lia)) as total; rewrite size in total.
    pose proof (sum_pos z loss (fun x => proj1 (range x))).
    eapply Rle_trans; [|apply (product_above loss _ (ln u) (ln v))].
    + apply exp_le, (Rle_trans _ _ _ far); rewrite size, total.
      destruct (Req_dec u 0); [assert (r = 0) by nra; assert (sample_mean (map loss z) = r) as -> by nra; lra|].
      assert (ln u <= ln v) by (destruct (Req_dec u v) as [->|]; [lra|left; apply ln_increasing; lra]).
      assert (0 <= INR n * (r - sample_mean (map loss z)) * (ln v - ln u)) by (apply Rmult_le_pos; nra); lra.
    + intros x member; eapply Rle_trans; [apply exp_convex, range|]; rewrite (exp_ln v) by lra.
      destruct (Req_dec u 0); [|rewrite exp_ln; lra].
      pose proof (member_below_sum z loss x (fun x => proj1 (range x)) member); specialize (range x).
      assert (r = 0) by nra; replace (loss x) with 0 by nra; lra.
  - intro x; specialize (range x); nra.
  - rewrite mean_affine; nra.
Qed.

Theorem loss_kl_holds : loss_kl.
Proof.
  intros Z D loss B n δ range Hn Hδ.
  eapply Rle_trans; [|apply (nested_events D n
    (fun r => exists p, 0 <= r <= p /\ p < one_point D loss /\ ln (1 / δ) <= INR n * kl r p)
    (fun r z => sample_mean (map loss z) <= r) δ); [lra| |]].
  - apply Pr_iid_le; intros z size (? & ? & ?); exists (sample_mean (map loss z)); split; [exists (B z)|lra].
    pose proof (sample_total loss z ltac:(lia)) as total; rewrite size in total; pose proof (lt_0_INR n Hn).
    pose proof (sum_pos z loss (fun x => proj1 (range x))); repeat split; auto; nra.
  - intros r r' _ _; destruct (Rle_lt_dec r r'); [left|right]; intros; lra.
  - intros r (p & ? & ? & ?); now apply (mean_seldom_low D loss n r p).
Qed.

(** * Union bounds *)

Theorem pub_anytime_binomial_holds : pub_anytime_binomial.
Proof.
  intros Z D wrong G N δ pubs Hδ.
  set (fails n z := counted_bound G wrong z (δ / (INR n * (INR n + 1))) < risk D wrong).
  assert (so_far : forall M, (M <= N)%nat ->
    Pr (iid D N) (fun z => exists n, (n <= M)%nat /\ fails n (firstn n z)) <= δ - δ / (INR M + 1)).
  { induction M as [|M IH]; intro HM.
    - rewrite (Pr_impossible (iid D N)); [simpl; lra|]; intros z (n & ->%Nat.le_0_r & short).
      pose proof (risk01 D wrong); change (1 < risk D wrong) in short; lra.
    - pose proof (pos_INR M); set (ε := δ / (INR (S M) * (INR (S M) + 1))).
      assert (ε * ((INR M + 1) * (INR M + 2)) = δ) by (unfold ε; rewrite S_INR; field; lra).
      assert (1 <= (INR M + 1) * (INR M + 2)) by nra; assert (0 <= ε) by nra; assert (ε <= 1) by nra.
      replace (δ - _) with (δ - δ / (INR M + 1) + ε) by (unfold ε; rewrite S_INR; field; lra).
      eapply Rle_trans; [|apply (Pr_either (iid D N) (fun z => exists n, (n <= M)%nat /\ fails n (firstn n z))
        (fun z => fails (S M) (firstn (S M) z))); [apply IH; lia|]].
      + apply Pr_iid_le; intros z _ (n & [?| ->]%Nat.le_succ_r & ?); eauto.
      + unfold Pr; rewrite (iid_firstn D (S M) N (fun z => indicator (fails (S M) z))) by easy.
        apply (fixed_classifier_holds Z D wrong G (S M) ε ε); auto; lra. }
  apply (Rle_trans _ _ _ (so_far N (le_n N))); pose proof (pos_INR N).
  assert (0 <= δ / (INR N + 1)) by (apply Rle_mult_inv_pos; lra); lra.
Qed.

Theorem loss_share_holds : loss_share.
Proof.
  intros Z C D value loss B μ n a b parts δ pub range Hab scaled weights Hδ.
  apply (union_of_shares D n μ); [easy|lra|]; intro c; pose proof (weight_at_most_1 μ c weights).
  destruct (Req_dec (μ c) 0); [rewrite (Pr_impossible (iid D n)); [nra|intros z []; lra]|].
  eapply Rle_trans; [|apply (pub Z D (loss c)); [easy|nra]].
  apply Pr_iid_le; intros z _ [_ short].
  pose proof (mean_le (E:=one_point D) _ _ (scaled c)) as above; rewrite mean_affine in above; nra.
Qed.
