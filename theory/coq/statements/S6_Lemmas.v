(** §6.2 and §6.3: the law of the winning rank, its geometric bound, and the weights q. *)

Require Export Formulas.

(** Each member of a list, with the others. *)
Fixpoint each_with_others {A} (items : list A) : list (A * list A) :=
  match items with
  | [] => []
  | x :: rest => (x, rest) :: map (fun p => (fst p, x :: snd p)) (each_with_others rest)
  end.

(** A uniformly random order of l items: any of them is as likely to come first, and so on with the
    others. *)
Fixpoint random_order {A} (l : nat) (items : list A) : Law (list A) :=
  match l with
  | O => certainly []
  | S l =>
      p <~ uniform (each_with_others items) ;;
      rest <~ random_order l (snd p) ;;
      certainly (fst p :: rest)
  end.

(** π: the place, from 1, of the first alternative that comes from a training point. *)
Fixpoint winning_rank {A} (in_training : A -> bool) (order : list A) : nat :=
  match order with
  | [] => 1
  | x :: rest => if in_training x then 1 else S (winning_rank in_training rest)
  end.

(** There are l alternatives, and m ≥ 1 of them come from training points. [errors] counts those. *)
Definition m_among_l {A} (in_training : A -> bool) (items : list A) (m l : nat) : Prop :=
  length items = l /\ errors in_training items = m /\ (1 <= m)%nat.

(** The binomial coefficient, by Pascal's rule. It is 0 if m > l. *)
Fixpoint ways (l m : nat) : R :=
  match l, m with _, O => 1 | O, S _ => 0 | S l, S m => ways l m + ways l (S m) end.

(** The product of f over 0, …, r − 1. *)
Fixpoint product_below (r : nat) (f : nat -> R) : R :=
  match r with O => 1 | S r => product_below r f * f r end.

Definition rank_law : Prop :=
  forall A (in_training : A -> bool) items m l r, m_among_l in_training items m l -> (r <= l)%nat ->
    Pr (random_order l items) (fun order => (r < winning_rank in_training order)%nat)
    = ways (l - r) m / ways l m
    /\ ways (l - r) m / ways l m = product_below r (fun i => (INR l - INR m - INR i) / (INR l - INR i)).

(** [bound] is l̄, which need not be a whole number. *)
Definition geometric_bound : Prop :=
  forall A (in_training : A -> bool) items m l bound r, m_among_l in_training items m l -> INR l <= bound ->
    Pr (random_order l items) (fun order => (r < winning_rank in_training order)%nat)
    <= ((bound - INR m) / bound) ^ r.

(** The weights of the ranks 1, …, l sum to less than 1. *)
Definition choice_weight : Prop :=
  forall n n' l, (0 < n)%nat -> sum (seq 1 l) (q n n') = 1 - (INR n' / (INR n + INR n')) ^ l.

(** Two of five alternatives come from training points. The winning rank exceeds 2 with the chance 3/10. *)
Definition rank_law_instance : Prop :=
  let items := [true; false; false; true; false] in
  m_among_l (fun x => x) items 2 5 /\
  Pr (random_order 5 items) (fun order => (2 < winning_rank (fun x => x) order)%nat) = 3 / 10.
