(** The paper's formulas. The audit proves each equal to the term that it prints from the sympy statement. *)

Require Export S3_Probability.

(** §4. *)
Definition G_IID (n : nat) : Gap := fun m δ => sqrt (ln (1 / δ) / (2 * INR n)).

Definition G_WOR (n n' : nat) : Gap := fun m δ =>
  let c := (INR n + INR n') / INR n * sqrt (ln (1 / δ) / 2) in
  let mean := INR m / INR n in
  (c ^ 2 + c * sqrt (c ^ 2 + 4 * (INR n + INR n') * mean)) / (2 * INR n').

(** §6.3: the weight of the rank r = 1, 2, … *)
Definition q (n n' : nat) (r : nat) : R := INR n / (INR n + INR n') * (INR n' / (INR n + INR n')) ^ (r - 1).

(** §6.4. [gap] is the PUB's value at δ_j. *)
Definition t (j : nat) : R := 1 / ((INR j + 1) * (INR j + 2)).
Definition first_level (t_0 δ_o : R) : R := t_0 * δ_o / 2.
Definition l_bar (n n' m : nat) (gap : R) : R := INR m + INR n' * (INR m / INR n + gap).
Definition rank_mass (m : nat) (l : R) (r : nat) : R := INR m / l * ((l - INR m) / l) ^ (r - 1).
Definition next_level (t_j t_next q_j δ_j : R) : R := t_next / t_j * q_j * δ_j.
Definition output (n' : nat) (gap : R) : R := gap + 1 / INR n'.
