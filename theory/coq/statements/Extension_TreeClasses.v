(** Beyond the paper: a tree's classes, when they are read from the rows (docs/proofs/trees.md). *)

Require Export Extension_PUBs.

(** Lemma C. Call a class common if its chance is at least μ. But for a small probability, the n rows show every
    common class, and each class that has θ rows or more is common. [errors is_y] counts the rows of class y, and
    [risk D is_y] is its chance. *)
Definition tree_classes : Prop :=
  forall Z (D : Distribution Z) (class : Z -> nat) (n θ : nat) (μ : R), 0 < μ <= 1 -> (1 <= θ)%nat ->
    Pr (iid D n) (fun rows => exists y,
         let is_y x := class x =? y in
         μ <= risk D is_y /\ errors is_y rows = O \/ risk D is_y < μ /\ (θ <= errors is_y rows)%nat)
    <= (1 - μ) ^ n / μ + choose n θ * μ ^ (θ - 1).
