(** §4: the two PUBs for a fixed classifier, and their monotonicity. *)

Require Export Formulas.

(** The training errors of a fixed classifier are binomial, which is how [is_iid_pub] speaks of them. *)
Definition training_errors_are_binomial : Prop :=
  forall (Z : Type) (D : Distribution Z) (wrong : Z -> bool) n (event : nat -> Prop),
    Pr (iid D n) (fun train => event (errors wrong train)) = Pr (binomial n (risk D wrong)) event.

(** The IID case (Hoeffding): G_IID has its level. *)
Definition g_iid : Prop := forall n, (0 < n)%nat -> is_iid_pub n (G_IID n).

(** Serfling's inequality: the chance that the training error rate falls short of the whole set's by s. *)
Definition serfling : Prop :=
  forall (Z : Type) (z : list Z) (wrong : Z -> bool) n s, (0 < n <= length z)%nat -> 0 <= s ->
    Pr (random_split z n) (fun '(train, _) => s <= error_rate wrong z - error_rate wrong train)
    <= exp (- 2 * INR n * s ^ 2 / (1 - (INR n - 1) / INR (length z))).

(** The without-replacement case: G_WOR has its level. *)
Definition g_wor : Prop := forall n n', (0 < n)%nat -> (0 < n')%nat -> is_wor_pub n n' (G_WOR n n').

(** Neither gap falls as δ falls. *)
Definition pub_monotone : Prop :=
  forall n n', (0 < n)%nat -> (0 < n')%nat -> is_monotone (G_IID n) /\ is_monotone (G_WOR n n').

(** Neither risk bound falls as the training errors grow. The paper does not need this. *)
Definition risk_bound_monotone : Prop :=
  forall n n' m₁ m₂ δ, (0 < n)%nat -> (0 < n')%nat -> (m₁ <= m₂)%nat ->
    INR m₁ / INR n + G_IID n m₁ δ <= INR m₂ / INR n + G_IID n m₂ δ /\
    INR m₁ / INR n + G_WOR n n' m₁ δ <= INR m₂ / INR n + G_WOR n n' m₂ δ.

(** To have a level is not trivial: with one training point and one test point, the gap 0 has none. *)
Definition zero_is_no_pub : Prop := ~ is_iid_pub 1 (fun _ _ => 0) /\ ~ is_wor_pub 1 1 (fun _ _ => 0).
