(** Beyond the paper: rows that come in independent groups (docs/proofs/fixed-proofs.md).

    A group g is of any type, and [rows_of g] lists its rows. So the groups' distribution may give them any sizes,
    and their rows any dependence. *)

Require Export Extension_Classes.

Section Groups.
  Context {Group Z : Type} (Groups : Distribution Group) (rows_of : Group -> list Z).

  Definition no_group_is_empty : Prop := forall g, rows_of g <> [].

  (** Q is the distribution of a uniformly random row of a new group. *)
  Definition is_random_row (Q : Distribution Z) : Prop :=
    forall h, one_point Q h = (g <~ one_point Groups ;; uniform (rows_of g)) h.

  (** One uniformly random row of each group, drawn independently. *)
  Fixpoint one_row_each (some : list Group) : Law (list Z) :=
    match some with
    | [] => certainly []
    | g :: rest => x <~ uniform (rows_of g) ;; others <~ one_row_each rest ;; certainly (x :: others)
    end.

  (** Of f + n groups, a random f are for fitting, and are kept whole. One row of each other is counted. *)
  Definition groups_and_rows (f n : nat) : Law (list Group * list Z) :=
    parts <~ fitting_and_counted Groups f n ;;
    counted <~ one_row_each (snd parts) ;; certainly (fst parts, counted).
End Groups.

Definition random_row_exists : Prop :=
  forall Group Z (Groups : Distribution Group) (rows_of : Group -> list Z),
    no_group_is_empty rows_of -> exists Q, is_random_row Groups rows_of Q.

(** The rows drawn from n groups have the law of n independent draws from Q: any function h of them has the same
    expectation. So every statement about [iid Q n] holds of them. *)
Definition groups : Prop :=
  forall Group Z (Groups : Distribution Group) (rows_of : Group -> list Z) Q n h,
    no_group_is_empty rows_of -> is_random_row Groups rows_of Q ->
    (some <~ iid Groups n ;; one_row_each rows_of some) h = iid Q n h.

(** They are also independent of the fitting groups. *)
Definition groups_split : Prop :=
  forall Group Z (Groups : Distribution Group) (rows_of : Group -> list Z) Q f n h,
    no_group_is_empty rows_of -> is_random_row Groups rows_of Q ->
    groups_and_rows Groups rows_of f n h
    = (fitting <~ iid Groups f ;; counted <~ iid Q n ;; certainly (fitting, counted)) h.

(** So candidates may be any functions of the fitting groups, with or without the classes' bounds. *)
Definition groups_candidates : Prop :=
  forall Group Z (Groups : Distribution Group) (rows_of : Group -> list Z) Q
         (fit : list Group -> nat -> Z -> bool) G (k f n : nat) δ,
    no_group_is_empty rows_of -> is_random_row Groups rows_of Q -> 0 <= δ <= 1 ->
    let some_candidate (fails : (Z -> bool) -> list Z -> Prop) :=
      Pr (groups_and_rows Groups rows_of f n)
         (fun '(fitting, counted) => exists i, (i < k)%nat /\ fails (fit fitting i) counted) in
    (forall ε, iid_pubs G -> 0 <= ε <= δ / INR k ->
       some_candidate (fun wrong counted => counted_bound G wrong counted ε < risk Q wrong) <= δ) /\
    (forall class, monotone_iid_pubs G ->
       some_candidate (fun wrong counted => some_bound_fails Q class G wrong counted (δ / INR k)) <= δ).

(** An instance. Half the groups have one row, a mistake, and the others have three that are not. Q gives a
    mistake the chance 1/2, though only a quarter of all rows are mistakes. *)
Definition groups_instance : Prop :=
  let rows_of (small : bool) := if small then [true] else [false; false; false] in
  no_group_is_empty rows_of /\
  exists Groups Q, is_random_row Groups rows_of Q /\ mass _ Groups true = 1 / 2 /\ risk Q (fun x => x) = 1 / 2.
