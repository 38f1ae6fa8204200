(** §6.4: the computational procedure, for any learner that steps on a misclassified point. *)

Require Export Formulas.

(** C is the learner's state. For the perceptron it is the vector a: [start] is 0, [wrong a (x, y)] says that
    sign(a·x) is not y, and [update a (x, y)] is a + y·x. *)
Record Learner (Z C : Type) := { start : C; wrong : C -> Z -> bool; update : C -> Z -> C }.
Arguments start {Z C}. Arguments wrong {Z C}. Arguments update {Z C}.

(** c_j and δ_j. *)
Record Iterate (C : Type) := { classifier : C; level : R }.
Arguments classifier {C}. Arguments level {C}.

(** R_j takes every value from 1 up, so a probability is a series over the ranks. This is its partial sum up to K.
    A series of terms that are not negative is at most δ just when all its partial sums are. *)
Definition ranks_up_to (K m : nat) (l : R) : Law nat :=
  fun f => sum_below K (fun i => rank_mass m l (S i) * f (S i)).

Section Procedure.
  Context {Z C : Type} (L : Learner Z C) (n n' K : nat) (train : list Z).

  (** The iterates from c_j on, for at most [more] further updates. *)
  Fixpoint iterates (more j : nat) (c : C) (δ_j : R) : Law (list (Iterate C)) :=
    let here := {| classifier := c; level := δ_j |} in
    (* Alternatives set size *)
    let m := errors (wrong L c) train in
    let l := l_bar n n' m (G_WOR n n' m δ_j) in
    (* Stop or iterate *)
    match more, m with
    | O, _ | _, O => certainly [here]
    | S more, _ =>
        (* Precedence order *)
        R_j <~ ranks_up_to K m l ;;
        let δ_next := next_level (t j) (t (S j)) (q n n' R_j) δ_j in
        (* Update *)
        point <~ uniform (filter (wrong L c) train) ;;
        later <~ iterates more (S j) (update L c point) δ_next ;;
        certainly (here :: later)
    end.

  (** Initialization *)
  Definition procedure (max_steps : nat) (δ_o : R) : Law (list (Iterate C)) :=
    iterates max_steps O (start L) (first_level (t O) δ_o).

  (** Output: the bound on the generalization error, if the run is stopped at this iterate. *)
  Definition output_at (it : Iterate C) : R :=
    output n' (G_WOR n n' (errors (wrong L (classifier it)) train) (level it)).
End Procedure.
