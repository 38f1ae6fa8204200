(** Beyond §4: the other PUBs that the code offers. Each has its level and is monotone. *)

Require Export Formulas.

(** * Rounding

    A gap that is at least a PUB has its level too. It need not be monotone itself. *)
Definition rounds_up (n : nat) (G G' : Gap) : Prop :=
  forall m δ, (m <= n)%nat -> 0 < δ <= 1 -> G m δ <= G' m δ.

Definition rounding_keeps_level : Prop :=
  forall n n' G G', rounds_up n G G' ->
    (is_iid_pub n G -> is_iid_pub n G') /\ (is_wor_pub n n' G -> is_wor_pub n n' G').

Definition rounding_keeps_level_instance : Prop :=
  rounds_up 2 (G_IID 2) (fun m δ => G_IID 2 m δ + 1 / 100) /\ is_iid_pub 2 (G_IID 2) /\
  rounds_up 2 (G_WOR 2 2) (fun m δ => G_WOR 2 2 m δ + 1 / 100) /\ is_wor_pub 2 2 (G_WOR 2 2).

(** * PUBs that invert a test

    [test m δ gap] says that the gap is wide enough after m training errors, at the level δ. The code looks
    for a gap that passes. The PUB is the infimum of all that pass, so what the code finds rounds it up. *)
Definition GapTest := nat -> R -> R -> Prop.

Definition is_infimum (test : GapTest) (G : Gap) : Prop :=
  forall m δ,
    (forall gap, test m δ gap -> G m δ <= gap) /\
    (forall x, G m δ < x -> exists gap, test m δ gap /\ gap < x).

(** `binomial` (Clopper and Pearson): the risk bound p is 1 or more, or has P(Bin(n, p) ≤ m) ≤ δ. *)
Definition binomial_test (n : nat) : GapTest := fun m δ gap =>
  let p := INR m / INR n + gap in
  1 <= p \/ (0 <= p /\ Pr (binomial n p) (fun i => (i <= m)%nat) <= δ).

Definition pub_binomial : Prop :=
  forall n, (0 < n)%nat -> exists G, is_infimum (binomial_test n) G /\ is_iid_pub n G /\ is_monotone G.

(** `kl`: the risk bound p is 1 or more, or is at least m/n and has n·kl(m/n, p) ≥ ln(1/δ). The logarithm
    meets 0 or 0/0 only at m = 0, where it is multiplied by 0. *)
Definition kl (r p : R) : R := r * ln (r / p) + (1 - r) * ln ((1 - r) / (1 - p)).

Definition kl_test (n : nat) : GapTest := fun m δ gap =>
  let p := INR m / INR n + gap in
  1 <= p \/ (0 <= gap /\ ln (1 / δ) <= INR n * kl (INR m / INR n) p).

Definition pub_kl : Prop :=
  forall n, (0 < n)%nat -> exists G, is_infimum (kl_test n) G /\ is_iid_pub n G /\ is_monotone G.

(** The binomial coefficient, by Pascal's rule. *)
Fixpoint choose (a j : nat) : R :=
  match a, j with
  | _, O => 1
  | O, S _ => 0
  | S a, S i => choose a i + choose a (S i)
  end.

(** The chance of at most m marked points among n drawn from N, with K marked. For m ≤ n and K ≤ N. *)
Definition hypergeometric_tail (N K n m : nat) : R :=
  sum_below (S m) (fun i => choose K i * choose (N - K) (n - i)) / choose N n.

(** `hypergeometric`: the gap allows k test errors, and one more is impossible or has a tail of at most δ. *)
Definition hypergeometric_test (n n' : nat) : GapTest := fun m δ gap =>
  exists k, INR k / INR n' - INR m / INR n <= gap /\
            ((n' <= k)%nat \/ hypergeometric_tail (n + n') (m + k + 1) n m <= δ).

Definition pub_hypergeometric : Prop :=
  forall n n', (0 < n)%nat -> (0 < n')%nat ->
    exists G, is_infimum (hypergeometric_test n n') G /\ is_wor_pub n n' G /\ is_monotone G.

(** With n = n′ = 2, no training error and δ = 1/4, the gap 1/2 passes each of the three tests. *)
Definition gap_tests_instance : Prop :=
  binomial_test 2 O (1 / 4) (1 / 2) /\ kl_test 2 O (1 / 4) (1 / 2) /\
  hypergeometric_test 2 2 O (1 / 4) (1 / 2).

(** * `serfling` *)
Definition G_Serfling (n n' : nat) : Gap := fun m δ =>
  let N := INR n + INR n' in
  N / INR n' * sqrt ((INR n' + 1) * ln (1 / δ) / (2 * INR n * N)).

Definition pub_serfling : Prop :=
  forall n n', (0 < n)%nat -> (0 < n')%nat ->
    is_wor_pub n n' (G_Serfling n n') /\ is_monotone (G_Serfling n n').

(** * `bardenet-maillard`

    Their inequality allows the whole set the error rate μ, after m training errors. *)
Definition bernstein_allows (n n' m : nat) (δ μ : R) : Prop :=
  let n := INR n in
  let n' := INR n' in
  let ρ := Rmin (n' + 1) (n' + n' / n) / (n + n') in
  let κ := 4 / 3 + sqrt (Rmin (n * (n - 1) / (n' + 1)) (n' * (n' - 1) / (n + 1)) / (n + n')) in
  let Λ := ln (1 / δ) + ln 2 in
  μ <= INR m / n + κ * Λ / n + sqrt (2 * ρ * Λ / n) * sqrt (μ * (1 - μ)).

(** The gap is not negative, and is at least (N/n′)(μ − m/n) for every rate μ that is allowed. *)
Definition bardenet_maillard_test (n n' : nat) : GapTest := fun m δ gap =>
  0 <= gap /\
  forall μ, 0 <= μ <= 1 -> bernstein_allows n n' m δ μ ->
    (INR n + INR n') / INR n' * (μ - INR m / INR n) <= gap.

(** The true rate is disallowed with a chance of at most δ, and so the least such gap is a PUB. *)
Definition pub_bardenet_maillard : Prop :=
  forall n n', (0 < n)%nat -> (0 < n')%nat ->
    (forall (Z : Type) (z : list Z) (wrong : Z -> bool) δ, length z = (n + n')%nat -> 0 < δ <= 1 ->
       Pr (random_split z n)
          (fun '(train, _) => ~ bernstein_allows n n' (errors wrong train) δ (error_rate wrong z)) <= δ) /\
    exists G, is_infimum (bardenet_maillard_test n n') G /\ is_wor_pub n n' G /\ is_monotone G.

(** The largest rate allowed is the root of a quadratic. Here x is m/n + κΛ/n, and a is √(2ρΛ/n). *)
Definition bardenet_maillard_root : Prop :=
  forall a x μ, 0 < a -> 0 <= x <= 1 -> 0 <= μ <= 1 ->
    μ <= x + a * sqrt (μ * (1 - μ)) <->
    μ <= x + a * (a * (1 - 2 * x) + sqrt (a ^ 2 + 4 * x * (1 - x))) / (1 + a ^ 2) / 2.
