(** Beyond the paper: a bound on each class's miss rate, together with the overall one (docs/proofs/fixed-proofs.md).

    [class x] is the class of the point x. There may be any number of classes. *)

Require Export Extension_Fixed Extension_Trees S4_Lemmas.

Section Classes.
  Context {Z : Type} (D : Distribution Z) (class : Z -> nat) (G : nat -> Gap).

  (** The rows of the class y, and the different classes among some rows. *)
  Definition of_class (y : nat) (rows : list Z) : list Z := filter (fun x => class x =? y) rows.
  Definition classes_seen (rows : list Z) : list nat := nodup Nat.eq_dec (map class rows).

  (** The chance of a mistake, given the class y. *)
  Definition miss_rate (wrong : Z -> bool) (y : nat) : R :=
    Pr (one_point D) (fun x => class x = y /\ wrong x = true) / Pr (one_point D) (fun x => class x = y).

  (** A classifier that has the share ε of δ fails if its overall bound is false at a level of ε/2 or less, or a
      class's at ε/(2C) or less. C is any number that is at least that of the counted rows' classes. As it is
      chosen after the rows, it may depend on them, and on anything else. *)
  Definition some_bound_fails (wrong : Z -> bool) (counted : list Z) (ε : R) : Prop :=
    (exists level, level <= ε / 2 /\ counted_bound G wrong counted level < risk D wrong) \/
    (exists (C y : nat) level,
       (length (classes_seen counted) <= C)%nat /\ level <= ε / (2 * INR C) /\
       counted_bound G wrong (of_class y counted) level < miss_rate wrong y).
End Classes.

Definition monotone_iid_pubs (G : nat -> Gap) : Prop := iid_pubs G /\ forall n, (1 <= n)%nat -> is_monotone (G n).

(** Any fixed classifiers, of which c has the share μ(c)·δ. *)
Definition classes : Prop :=
  forall Z Classifier (D : Distribution Z) class G (wrong : Classifier -> Z -> bool) μ n δ,
    monotone_iid_pubs G -> sub_probability μ -> 0 <= δ <= 1 ->
    Pr (iid D n) (fun counted => exists c, some_bound_fails D class G (wrong c) counted (μ c * δ)) <= δ.

(** k candidates, each any function of the fitting part. *)
Definition classes_candidates : Prop :=
  forall Z (D : Distribution Z) class G (fit : list Z -> nat -> Z -> bool) (k f n : nat) δ,
    monotone_iid_pubs G -> 0 <= δ <= 1 ->
    Pr (fitting_and_counted D f n) (fun '(fitting, counted) =>
         exists i, (i < k)%nat /\ some_bound_fails D class G (fit fitting i) counted (δ / INR k)) <= δ.

(** Method binned, whose pilot is the fitting part. The classes that are bounded need not be the labels of the
    leaves: a tree that tells one class from the rest has two labels. *)
Definition classes_binned : Prop :=
  forall X (D : Distribution (X * nat)) class G (bins : list (X * nat) -> Bins X) (labels f n : nat) δ,
    monotone_iid_pubs G -> 0 <= δ <= 1 ->
    Pr (fitting_and_counted D f n) (fun '(pilot, counted) =>
         exists T, is_tree labels (is_cut (bins pilot)) T /\
           some_bound_fails D class G (tree_wrong (cut_left (bins pilot)) T) counted
             (binned_tree_weight labels (bins pilot) T * δ)) <= δ.

(** Method untouched: s runs, which share a pilot. [probes i] are those of run i, and have any law that is
    independent of the rows. Step j has the share t_j·δ/s, and is counted on its untouched rows. With s = 1 this
    is the statement for a single run. *)
Definition classes_untouched : Prop :=
  forall Z C (D : Distribution Z) class G (L : list Z -> Learner Z C) (probe_law : Law (nat -> list nat))
         (weights : nat -> R) (s f n : nat) δ,
    monotone_iid_pubs G -> IsLaw probe_law -> 0 <= δ <= 1 ->
    (forall j, 0 <= weights j) -> (forall k, sum_below k weights <= 1) ->
    Pr (parts <~ fitting_and_counted D f n ;; probes <~ probe_law ;; certainly (parts, probes))
       (fun '(pilot, train, probes) =>
          exists i j c rows, (i < s)%nat /\ reaches (L pilot) train (probes i) j c rows /\
            some_bound_fails D class G (wrong (L pilot) c) rows (weights j * (δ / INR s))) <= δ.

(** An instance, with G_IID and δ = 1/20. A point is just its class, and the classifier errs on class 1. Of two
    classes, the other has 100 rows and a bound below 1/5. A third, with no row, would have the bound 1. *)
Definition classes_instance : Prop :=
  let counted := 1%nat :: repeat 0%nat 100 in
  let bound y := counted_bound G_IID (Nat.eqb 1) (of_class (fun x => x) y counted) (1 / 20 / (2 * INR 2)) in
  monotone_iid_pubs G_IID /\ length (classes_seen (fun x => x) counted) = 2%nat /\
  bound 0%nat < 1 / 5 /\ bound 2%nat = 1.
