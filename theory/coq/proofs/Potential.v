(* Theorem 1 end to end: no permutations, no coupling, no continuous variable. *)
Require Export Splitting.
Lemma dominate (E : (nat -> R) -> R) {HE : IsLaw E} a phi N : 0 <= a -> 1 <= INR N * a ->
  (forall r, E (fun x => ind (x <=? r)) <= INR (S r) * a) ->
  (forall r, 0 <= phi r) -> (forall r s, (r <= s)%nat -> phi s <= phi r) -> E phi <= a * sum_below N phi.
Proof. intros Ha HN Hc Hp Hm.
  assert (K : forall k, E (fun x => phi (min x k)) <= phi k + a * (sum_below k phi - INR k * phi k)).
  { induction k; [apply mean_at_most; intro; rewrite Nat.min_0_r; simpl; lra|].
    rewrite (mean_ext _ (fun x => phi (min x k) + (phi k - phi (S k)) * ind (x <=? k) + (phi (S k) - phi k))).
    - rewrite !mean_add, mean_mul, !mean_const. specialize (Hc k). specialize (Hm k (S k) ltac:(lia)). rewrite S_INR in *. cbn [sum_below]. nra.
    - intro x. destruct (Nat.leb_spec x k); [rewrite !Nat.min_l by lia|rewrite !Nat.min_r by lia]; simpl; lra. }
  eapply Rle_trans; [apply (mean_le _ (fun x => phi (min x N))); intro; apply Hm; lia|]. specialize (K N); specialize (Hp N); nra. Qed.

Section T. Context {X C : Type} (err : C -> X -> bool) (update : C -> X -> C) (n n' : nat).
(* U m d bounds the number of ghost mistakes (n' b); U' is what the code computes. Ranks start at 0. *)
Variables (U U' : nat -> R -> R) (t q : nat -> R) (rank : nat -> R -> (nat -> R) -> R).
Hypotheses (Hn' : (0 < n')%nat) (rounded : forall m d, 0 <= d -> U m d <= U' m d)
  (monotone : forall m d d', 0 <= d <= d' -> U m d' <= U m d)
  (level : forall z (e : X -> bool) d, length z = (n + n')%nat -> 0 <= d ->
     random_split z n (fun s => ind (ltb (U (errors e (fst s)) d) (INR (errors e (snd s))))) <= d)
  (t_pos : forall j, 0 <= t j) (t_sum : forall k, sum_below k t <= 1)
  (q_pos : forall r, 0 <= q r) (q_sum : forall k, sum_below k q <= 1) (q_mono : forall r s, (r <= s)%nat -> q s <= q r)
  (rank_ex : forall m u, IsLaw (rank m u))
  (rank_law : forall m u k r, (0 < m)%nat -> INR k <= u -> rank m u (fun x => ind (x <=? r)) <= INR (S r) * (INR m / INR (m + k))).
Definition mistakes c (z : list X) (f : X -> R) := sum z (fun x => ind (err c x) * f x).
Definition pick c z f := / INR (errors (err c) z) * mistakes c z f.
Fixpoint run (tr : list X) (fuel j : nat) (c : C) (w : R) (f : list (C * R) -> R) : R :=
  match fuel with O => f [] | S fuel => let m := errors (err c) tr in let u := U' m (w * t j) in
    if m =? 0 then f [(c, u)] else
    pick c tr (fun x => rank m u (fun r => run tr fuel (S j) (update c x) (w * q r) (fun out => f ((c, u) :: out)))) end.

Lemma mis_const c z a : mistakes c z (fun _ => a) = INR (errors (err c) z) * a.
Proof. unfold mistakes; induction z as [|x z IH]; cbn [sum errors]; [simpl; lra|]. rewrite IH. destruct err; rewrite ?S_INR; simpl; lra. Qed.
Lemma mis_le c z f g : (forall x, f x <= g x) -> mistakes c z f <= mistakes c z g.
Proof. intro H; apply sum_le; intros x _. pose proof (ind01 (err c x)); specialize (H x); nra. Qed.
Lemma mis_mul c z a f : mistakes c z (fun x => a * f x) = a * mistakes c z f.
Proof. unfold mistakes; induction z; simpl; [|rewrite IHz]; lra. Qed.
Lemma pick_le c z f g : (forall x, f x <= g x) -> pick c z f <= pick c z g.
Proof. intro; apply Rmult_le_compat_l; auto using inv_pos, mis_le. Qed.
Lemma pick_ub c z f a : 0 <= a -> (forall x, f x <= a) -> pick c z f <= a.
Proof. intros Ha H. eapply Rle_trans; [apply pick_le, H|]. unfold pick; rewrite mis_const.
  destruct (Req_dec (INR (errors (err c) z)) 0) as [->|]; [lra|right; now field]. Qed.
Lemma mis_pos c z f : (forall x, 0 <= f x) -> 0 <= mistakes c z f.
Proof. intro H. apply (mis_le c z) in H. rewrite mis_const in H; lra. Qed.
Lemma pick_pos c z f : (forall x, 0 <= f x) -> 0 <= pick c z f.
Proof. intro; apply Rmult_le_pos; auto using inv_pos, mis_pos. Qed.
Lemma Ex_pick c z : errors (err c) z <> O -> IsLaw (pick c z).
Proof. intro H; apply not_0_INR in H. split; intros; [now apply pick_le| | |]; unfold pick.
  - rewrite <- Rmult_plus_distr_l; f_equal. clear H; unfold mistakes; induction z; simpl; lra.
  - rewrite mis_mul; lra.
  - rewrite mis_const; now field. Qed.
Instance Ex_run tr fuel : forall j c w, IsLaw (run tr fuel j c w).
Proof. induction fuel; intros; [apply (Ex_ret [])|]. cbn [run]. set (m := errors _ _). set (u := U' _ _).
  change (IsLaw (fun f => if m =? 0 then f [(c, u)] else pick c tr (fun x => rank m u (fun r => run tr fuel (S j) (update c x) (w * q r) (fun out => f ((c, u) :: out)))))).
  destruct (Nat.eqb_spec m 0); [apply Ex_ret|]. apply Ex_bind; [now apply Ex_pick|intro x].
  apply Ex_bind; [auto|intro r]. now apply (Ex_map _ (cons (c, u))). Qed.

Definition bad c d (s : list X * list X) := ltb (U (errors (err c) (fst s)) d) (INR (errors (err c) (snd s))).
Fixpoint Phi z s fuel j c w := match fuel with O => 0 | S fuel =>
  ind (bad c (w * t j) s) + pick c z (fun x => sum_below (length z) (fun r => Phi z s fuel (S j) (update c x) (w * q r))) end.
Lemma Phi_pos z s fuel : forall j c w, 0 <= Phi z s fuel j c w.
Proof. induction fuel; intros; simpl; [lra|]. apply Rplus_le_le_0_compat; [apply ind01|]. apply pick_pos; intro; now apply sumn_pos. Qed.
Lemma Phi_mono z s fuel : forall j c w w', 0 <= w <= w' -> Phi z s fuel j c w <= Phi z s fuel j c w'.
Proof. induction fuel; intros; simpl; [lra|]. apply Rplus_le_compat.
  - unfold bad. pose proof (monotone (errors (err c) (fst s)) (w * t j) (w' * t j) ltac:(specialize (t_pos j); nra)).
    do 2 match goal with |- context [ltb ?a ?b] => destruct (ltbP a b) end; simpl; lra.
  - apply pick_le; intro; apply sumn_le; intros r _. apply IHfuel. specialize (q_pos r); nra. Qed.
Lemma Phi_mean (z : list X) : length z = (n + n')%nat -> forall fuel j c w, 0 <= w ->
  random_split z n (fun s => Phi z s fuel j c w) <= w * (1 - sum_below j t).
Proof. intros L; induction fuel; intros j c w Hw; cbn [Phi]; [rewrite mean_const; specialize (t_sum j); nra|].
  rewrite mean_add. replace (w * (1 - sum_below j t)) with (w * t j + w * (1 - sum_below (S j) t)) by (simpl; lra).
  apply Rplus_le_compat; [apply level; auto using Rmult_le_pos|].
  assert (H : 0 <= w * (1 - sum_below (S j) t)) by (specialize (t_sum (S j)); nra).
  eapply Rle_trans; [|apply (pick_ub c z (fun _ => w * (1 - sum_below (S j) t)) _ H); intro; lra].
  unfold pick, mistakes. rewrite mean_mul, mean_sum. apply Rmult_le_compat_l; [apply inv_pos|]. apply sum_le; intros x _.
  rewrite mean_mul, mean_sum_below. apply Rmult_le_compat_l; [apply ind01|].
  apply Rle_trans with (sum_below (length z) (fun r => w * (1 - sum_below (S j) t) * q r)).
  - apply sumn_le; intros r _. eapply Rle_trans; [apply IHfuel; auto using Rmult_le_pos|lra].
  - rewrite sumn_mul. specialize (q_sum (length z)); nra. Qed.
Definition ghost_fails gh (out : list (C * R)) := existsb (fun cu => ltb (snd cu) (INR (errors (err (fst cu)) gh))) out.
Lemma run_Phi z tr gh : parts z tr gh -> forall fuel j c w, 0 <= w ->
  run tr fuel j c w (fun out => ind (ghost_fails gh out)) <= Phi z (tr, gh) fuel j c w.
Proof. intros P; induction fuel; intros j c w Hw; [simpl; lra|]. cbn [Phi].
  set (F := fun x => sum_below _ _). assert (HF : forall x, 0 <= F x) by (intro; apply sumn_pos; intro; apply Phi_pos).
  pose proof (pick_pos c z F HF). unfold bad; cbn [fst snd]. set (m := errors (err c) tr). set (k := errors (err c) gh).
  destruct (ltbP (U m (w * t j)) (INR k)) as [|G]; cbn [ind].
  { apply Rle_trans with 1; [apply mean_at_most; intro; apply ind01|lra]. }
  assert (G' : INR k <= U' m (w * t j)) by (pose proof (rounded m _ (Rmult_le_pos _ _ Hw (t_pos j))); lra).
  cbn [run ghost_fails existsb fst snd]. fold m k. destruct (ltbP (U' m (w * t j)) (INR k)); [lra|]. cbn [orb].
  destruct (Nat.eqb_spec m 0) as [|M]; [simpl; lra|].
  assert (L : errors (err c) z = (m + k)%nat).
  { apply INR_eq. pose proof (P (fun x => ind (err c x) * 1)) as Q. change (mistakes c z (fun _ => 1) = mistakes c tr (fun _ => 1) + mistakes c gh (fun _ => 1)) in Q.
    rewrite !mis_const in Q. rewrite plus_INR. unfold m, k; lra. }
  assert (M1 : 1 <= INR m) by (apply (le_INR 1); lia). assert (L0 : 0 < INR (m + k)) by (apply lt_0_INR; lia).
  set (a := INR m / INR (m + k)). assert (Ha : INR (m + k) * a = INR m) by (unfold a; field; lra). assert (0 <= a) by nra.
  apply Rle_trans with (pick c tr (fun x => a * F x)).
  - apply pick_le; intro x. pose proof (rank_ex m (U' m (w * t j))) as HE.
    eapply Rle_trans; [apply (mean_le _ (fun r => Phi z (tr, gh) fuel (S j) (update c x) (w * q r))); intro r; apply IHfuel; auto using Rmult_le_pos|].
    apply (dominate (rank m (U' m (w * t j)))); auto.
    + pose proof (le_INR _ _ (cnt_len (err c) z)) as Q. rewrite L in Q. nra.
    + intro r; apply rank_law; auto; lia.
    + intro; apply Phi_pos.
    + intros r s Hrs; apply Phi_mono. specialize (q_mono r s Hrs); specialize (q_pos s); nra.
  - unfold pick. rewrite mis_mul, L. fold m. replace (/ INR m * (a * mistakes c tr F)) with (/ INR (m + k) * mistakes c tr F) by (unfold a; field; lra).
    rewrite Rplus_0_l. apply Rmult_le_compat_l; [apply inv_pos|]. pose proof (mis_pos c gh F HF). unfold mistakes in *. rewrite P. lra. Qed.

Variable D : Distribution X.
Definition fails (out : list (C * R)) := existsb (fun cu => ltb ((snd cu + 1) / INR n') (risk D (err (fst cu)))) out.
Lemma lift out : ind (fails out) <= 2 * iid D n' (fun gh => ind (ghost_fails gh out)).
Proof. destruct (fails out) eqn:F; cbn [ind].
  2:{ enough (0 <= iid D n' (fun gh => ind (ghost_fails gh out))) by lra. apply mean_at_least; intro; apply ind01. }
  apply existsb_exists in F as ([c u] & I & F); cbn [fst snd] in F. set (p := risk D (err c)) in *.
  destruct (ltbP ((u + 1) / INR n') p) as [L|]; [|easy]. pose proof (lt_0_INR _ Hn').
  assert (u + 1 < INR n' * p) by (replace (u + 1) with (INR n' * ((u + 1) / INR n')) by (field; lra); nra).
  pose proof (binomial_median n' p (risk01 D _)) as M. unfold p at 1 in M. rewrite <- cnt_binomial in M.
  enough (iid D n' (fun z => ind (ltb (INR n' * p - 1) (INR (errors (err c) z)))) <= iid D n' (fun gh => ind (ghost_fails gh out))) by lra.
  apply mean_le; intro gh. destruct (ltbP (INR n' * p - 1) (INR (errors (err c) gh))); [|apply ind01].
  replace (ghost_fails gh out) with true; [lra|]. symmetry; apply existsb_exists. exists (c, u); split; auto; simpl.
  destruct (ltbP u (INR (errors (err c) gh))); auto; lra. Qed.
Theorem theorem1 fuel c0 delta : 0 <= delta ->
  iid D n (fun tr => run tr fuel 0 c0 (delta / 2) (fun out => ind (fails out))) <= delta.
Proof. intro Hd. set (G s := run (fst s) fuel 0 c0 (delta / 2) (fun out => ind (ghost_fails (snd s) out))).
  apply Rle_trans with (2 * iid D n (fun tr => iid D n' (fun gh => G (tr, gh)))).
  { rewrite <- mean_mul. apply mean_le; intro tr. unfold G; cbn [fst snd].
    rewrite <- (iid_swap D (run tr fuel 0 c0 (delta / 2)) n' (fun out gh => ind (ghost_fails gh out))), <- mean_mul. apply mean_le, lift. }
  rewrite <- (exchangeable D (n + n')); auto. enough (iid D (n + n') (fun z => random_split z n G) <= iid D (n + n') (fun _ => delta / 2)) by (rewrite mean_const in H; lra).
  apply iid_le; intros z L. pose proof (Phi_mean z L fuel 0%nat c0 (delta / 2) ltac:(lra)) as M. simpl sum_below in M.
  enough (random_split z n G <= random_split z n (fun s => Phi z s fuel 0 c0 (delta / 2))) by lra.
  apply split_le; intros tr gh P. apply run_Phi; auto; simpl; lra. Qed.
End T.
