(** Beyond the paper: a rate within each slice of the rows, and a threshold (docs/proofs/slices.md).

    A slice is a class in the sense of Extension_Classes.v, so [miss_rate] is the chance of a fault within it. *)

Require Export Extension_Losses.

(** The slicing and the fault may depend on the classifier c, which has the share μ(c) of the slicing's δ. *)
Definition slices : Prop :=
  forall Z Classifier (D : Distribution Z) (slice : Classifier -> Z -> nat) (fault : Classifier -> Z -> bool) G μ n δ,
    monotone_iid_pubs G -> sub_probability μ -> 0 <= δ <= 1 ->
    Pr (iid D n) (fun z => exists c (C y : nat), (length (classes_seen (slice c) z) <= C)%nat /\
      counted_bound G (fault c) (of_class (slice c) y z) (μ c * δ / INR C) < miss_rate D (slice c) (fault c) y) <= δ.

(** At every look up to the horizon N, with C at least the number of slices seen by then. *)
Definition slices_anytime : Prop :=
  forall Z (D : Distribution Z) slice fault G N δ, is_anytime_pub G -> monotone_iid_pubs G -> 0 <= δ <= 1 ->
    Pr (iid D N) (fun z => exists n C y : nat, (n <= N)%nat /\ (length (classes_seen slice (firstn n z)) <= C)%nat /\
      counted_bound G fault (of_class slice y (firstn n z)) (δ / (INR C * (INR C + 1))) < miss_rate D slice fault y) <= δ.

(** * A threshold *)
Definition reaches_threshold {Z} (score : Z -> R) (T : R) (x : Z) : bool := if Rle_dec T (score x) then true else false.

(** No bound of G is below the exact one. *)
Definition pass_the_exact_test (G : nat -> Gap) : Prop :=
  forall n m δ, (1 <= n)%nat -> 0 < δ <= 1 -> binomial_test n m δ (G n m δ).

(** The positives have the class 1, and the negatives 0. The threshold T is any function of the positives. It may
    miss [allowed] of them, which depends only on their number. The recall has the share ρ of δ. *)
Definition threshold : Prop :=
  forall Z (D : Distribution Z) class score (T : list Z -> R) (allowed : nat -> nat) G n ρ δ,
    iid_pubs G -> pass_the_exact_test G -> 0 <= ρ <= 1 -> 0 <= δ <= 1 ->
    Pr (iid D n) (fun z =>
      let positives := of_class class 1 z in
      let called := reaches_threshold score (T positives) in
      let missed x := negb (called x) in
      let k := allowed (length positives) in
      ((errors missed positives <= k)%nat /\
       untouched_bound G (length positives) k (ρ * δ) < miss_rate D class missed 1) \/
      counted_bound G called (of_class class 0 z) ((1 - ρ) * δ) < miss_rate D class called 0) <= δ.
