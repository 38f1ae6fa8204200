(** The tie rule: a row that is not counted as a mistake is predicted correctly, however its margin is
    summed.

    Floats are taken in the standard model of rounding. That float64 arithmetic obeys it, so long as nothing
    overflows, is the IEEE 754 standard, and is not proved here. *)

From Coq Require Export Permutation.
Require Export S3_Probability.

(** r may be the float nearest to x. The second term allows for underflow. *)
Definition rounds_to (x r : R) : Prop := Rabs (r - x) <= / 2 ^ 53 * Rabs x + / 2 ^ 1075.

(** [float_sum terms r]: some way of adding up the terms in floats gives r. Each term may be rounded or, as
    in a fused multiply-add, not; each addition is rounded; and any order and any bracketing will do. *)
Inductive float_sum : list R -> R -> Prop :=
  | fused_term x : float_sum [x] x
  | rounded_term x r : rounds_to x r -> float_sum [x] r
  | rounded_addition terms₁ terms₂ r₁ r₂ r :
      float_sum terms₁ r₁ -> float_sum terms₂ r₂ -> rounds_to (r₁ + r₂) r -> float_sum (terms₁ ++ terms₂) r
  | any_order terms terms' r : Permutation terms terms' -> float_sum terms r -> float_sum terms' r.

Section Row.
  (** The pairs (w_i, x_i), and the intercept. *)
  Context (pairs : list (R * R)) (b : R).

  Definition exact_score : R := sum pairs (fun '(w, x) => w * x) + b.

  (** The k products whose weight is not 0. The others are exactly 0 in floats too, and change no partial
      sum. *)
  Definition used_products : list R :=
    flat_map (fun '(w, x) => if Req_EM_T w 0 then [] else [w * x]) pairs.

  (** τ. The row is counted as a mistake when y·(w·x + b) ≤ τ. *)
  Definition tie_allowance : R :=
    let size := sum pairs (fun '(w, x) => Rabs (w * x)) + Rabs b in
    (INR (length used_products) + 2) * / 2 ^ 51 * size + / 2 ^ 1000.

  (** Fewer than 2³⁶ weights are not 0, and [score] is a value of w·x + b in floats. *)
  Definition is_float_score (score : R) : Prop :=
    INR (length used_products) + 1 <= 2 ^ 36 /\ float_sum (b :: used_products) score.
End Row.

Definition float_score_error : Prop :=
  forall pairs b score, is_float_score pairs b score ->
    Rabs (score - exact_score pairs b) < tie_allowance pairs b / 3.

Definition perceptron_ties : Prop :=
  forall pairs b score y, is_float_score pairs b score -> y = 1 \/ y = -1 ->
    y * exact_score pairs b > tie_allowance pairs b -> y * score > 0.

(** w = (1, 0), x = (1, 5), b = 2⁻⁶⁰ and y = 1. The sum in floats loses b. *)
Definition perceptron_ties_instance : Prop :=
  let pairs := [(1, 1); (0, 5)] in
  is_float_score pairs (/ 2 ^ 60) 1 /\ 1 * exact_score pairs (/ 2 ^ 60) > tie_allowance pairs (/ 2 ^ 60).
