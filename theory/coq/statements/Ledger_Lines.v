(** What is read from a certificate. [Q] is the rationals, and a stored float is taken at its exact value. *)

From Coq Require Import QArith.

(** One classifier: its count of errors m_j, L_j = ln(1/δ_j) rounded up, and its bound B_j. *)
Record Line := { line_errors : nat; line_L : Q; line_bound : Q }.

(** One update of §6.4: l̄_j, the rank R_j, and the uniform U_j from which the rank was drawn. *)
Record Move := { move_l_bar : Q; move_rank : nat; move_uniform : Q }.
