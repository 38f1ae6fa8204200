(** §3: probability, samples, error rates, and what a PUB is.

    How to read these files. [forall x, A -> B -> C] says "for every x, if A and B then C". [f x y] is f(x, y), and
    [fun x => e] is the function that takes x to e. [nat] is 0, 1, 2, …; [S n] is n + 1; and [INR n] is n as a real
    number. [x :: z] is the list that starts with x and goes on with z. A [Definition … : Prop] is a statement, and
    the folder proofs/ proves each one.

    [Fixpoint] is a definition by recursion, and [match … with] one by cases. A [Section] names arguments that all
    its definitions share. [fun '(a, b) => e] takes a pair, and [%nat] marks arithmetic in whole numbers. [In x l]
    says that x is in the list l, [seq a k] is a, …, a + k − 1, and [++] joins lists.

    Beware that x/0, ln 0, the root of a negative number and, in [nat], 2 − 3 are all 0. *)

From Coq Require Export Reals List.
Export ListNotations.
Open Scope R_scope.

(** The sum of f over the members of a list, and over 0, …, n − 1. *)
Fixpoint sum {A} (l : list A) (f : A -> R) : R :=
  match l with [] => 0 | a :: l => f a + sum l f end.
Fixpoint sum_below (n : nat) (f : nat -> R) : R :=
  match n with O => 0 | S n => sum_below n f + f n end.

(** 1 if the event holds, and otherwise 0. *)
Definition indicator (event : Prop) : R :=
  if ClassicalDedekindReals.sig_not_dec event then 1 else 0.

(** * Laws

    The law of a random value in A is given by its expectations: [law f] is E f(X). *)
Definition Law (A : Type) := (A -> R) -> R.

Definition Pr {A} (law : Law A) (event : A -> Prop) : R := law (fun a => indicator (event a)).

(** What makes such a function a law: it is monotone and linear, and has total mass 1. As every f
    has an expectation, the support is finite. *)
Class IsLaw {A} (E : Law A) : Prop := {
  mean_le : forall f g, (forall a, f a <= g a) -> E f <= E g;
  mean_add : forall f g, E (fun a => f a + g a) = E f + E g;
  mean_mul : forall c f, E (fun a => c * f a) = c * E f;
  mean_const : forall c, E (fun _ => c) = c }.

(** Three ways to build one. [x <~ law ;; rest] reads "draw x from law, and then go on with rest". *)
Definition certainly {A} (a : A) : Law A := fun f => f a.
Definition draw {A B} (law : Law A) (rest : A -> Law B) : Law B := fun f => law (fun a => rest a f).
Definition with_chance {A} (p : R) (yes otherwise : Law A) : Law A := fun f => p * yes f + (1 - p) * otherwise f.
Notation "x <~ law ;; rest" := (draw law (fun x => rest)) (at level 61, law at next level, right associativity).
Arguments certainly {A} a f /.
Arguments draw {A B} law rest f /.
Arguments with_chance {A} p yes otherwise f /.

(** A uniformly random member of a list that is not empty. Equal members count apart. *)
Definition uniform {A} (l : list A) : Law A := fun f => sum l f / INR (length l).

(** The number of successes in n independent trials, each with chance p. *)
Fixpoint binomial (n : nat) (p : R) : Law nat :=
  match n with
  | O => certainly O
  | S n => with_chance p (k <~ binomial n p ;; certainly (S k)) (binomial n p)
  end.

(** * Samples

    A point of type Z is a row with its label. The unknown distribution is any with finite support. *)
Record Distribution (Z : Type) := {
  support : list Z;
  mass : Z -> R;
  mass_nonnegative : forall x, 0 <= mass x;
  mass_total : sum support mass = 1 }.

Definition one_point {Z} (D : Distribution Z) : Law Z :=
  fun f => sum (support _ D) (fun x => f x * mass _ D x).

(** P_IID: n independent points. *)
Fixpoint iid {Z} (D : Distribution Z) (n : nat) : Law (list Z) :=
  match n with
  | O => certainly []
  | S n => x <~ one_point D ;; rest <~ iid D n ;; certainly (x :: rest)
  end.

(** P_z: a uniformly random n of the points of z, and the others. Each point in turn joins the first part with the
    chance (places left) / (points left). *)
Fixpoint random_split {Z} (z : list Z) (n : nat) : Law (list Z * list Z) :=
  match z with
  | [] => certainly ([], [])
  | x :: z =>
      with_chance (Rmin 1 (INR n / INR (S (length z))))
        (s <~ random_split z (pred n) ;; certainly (x :: fst s, snd s))
        (s <~ random_split z n ;; certainly (fst s, x :: snd s))
  end.

(** * Error rates

    A classifier matters only through [wrong], which says of each point whether it is misclassified. *)
Fixpoint errors {Z} (wrong : Z -> bool) (sample : list Z) : nat :=
  match sample with [] => O | x :: rest => if wrong x then S (errors wrong rest) else errors wrong rest end.

(** R_S and R_P. *)
Definition error_rate {Z} (wrong : Z -> bool) (sample : list Z) : R :=
  INR (errors wrong sample) / INR (length sample).
Definition risk {Z} (D : Distribution Z) (wrong : Z -> bool) : R :=
  one_point D (fun x => if wrong x then 1 else 0).

(** * PUBs for a fixed classifier

    [G m δ] is the gap that is allowed after m training errors, at the level δ. *)
Definition Gap := nat -> R -> R.

Definition is_iid_pub (n : nat) (G : Gap) : Prop :=
  forall p δ, 0 <= p <= 1 -> 0 < δ <= 1 ->
    Pr (binomial n p) (fun m => G m δ < p - INR m / INR n) <= δ.

Definition is_wor_pub (n n' : nat) (G : Gap) : Prop :=
  forall (Z : Type) (z : list Z) (wrong : Z -> bool) δ, length z = (n + n')%nat -> 0 < δ <= 1 ->
    Pr (random_split z n)
       (fun '(train, test) => G (errors wrong train) δ < error_rate wrong test - error_rate wrong train) <= δ.

(** The gap does not fall as the level falls. *)
Definition is_monotone (G : Gap) : Prop := forall m δ₁ δ₂, 0 < δ₁ <= δ₂ -> δ₂ <= 1 -> G m δ₂ <= G m δ₁.
