(** The checker, a program on whole numbers. It need not be read or trusted: Ledgers.v says what follows when
    it accepts. Every number is rounded up, and every test has the form "this product is below 1". *)

From Coq Require Import QArith Qround Qminmax List Bool.
Require Export Ledger_Lines.
Import ListNotations.

(** * Upper bounds

    The pair (m, e) stands for m·2^e. About 192 bits of m are kept. *)
Definition Upper := (Z * Z)%type.

Section Upper.
  Local Open Scope Z_scope.

  Definition up_one : Upper := (2 ^ 192, -192).

  Definition up_trim (m e : Z) : Upper :=
    let excess := Z.max 0 (Z.log2 m - 192) in (Z.shiftr m excess + 1, e + excess).

  Definition up_times (x y : Upper) : Upper := up_trim (fst x * fst y) (snd x + snd y).

  Definition up_scale (x : Upper) (r : Q) : Upper :=
    let room := Z.log2 (QDen r) + 1 in
    up_trim (Z.shiftl (Z.abs (Qnum r) * fst x) room / QDen r + 1) (snd x - room).

  Definition up_below_one (x : Upper) : bool := Z.log2 (fst x) + snd x <? 0.
End Upper.

Local Open Scope Q_scope.

Definition whole (n : nat) : Q := inject_Z (Z.of_nat n).
Definition Q_below (x y : Q) : bool := negb (Qle_bool y x).

Fixpoint up_squarings (x : Upper) (k : positive) : Upper :=
  match k with
  | xH => x
  | xO k => let y := up_squarings x k in up_times y y
  | xI k => let y := up_squarings x k in up_times x (up_times y y)
  end.

Definition up_power (r : Q) (k : nat) : Upper :=
  match N.of_nat k with N0 => up_one | Npos k => up_squarings (up_scale up_one r) k end.

(** Whether x·e^y < 1, by e^y ≤ (1 − y/h)^−h. *)
Definition exp_parts : positive := 2 ^ 100.
Definition with_exp_below_one (y : Q) : Upper -> bool :=
  let base := 1 - y / inject_Z (Zpos exp_parts) in
  let power := up_squarings (up_scale up_one (/ base)) exp_parts in
  fun x => Q_below 0 base && up_below_one (up_times x power).
Definition times_exp_below_one (x : Upper) (y : Q) : bool := with_exp_below_one y x.

(** factor(1) ⋯ factor(i) for each i up to k. Here and below, [z] is k again, in binary. *)
Fixpoint up_products (factor : Z -> Q) (k : nat) (z : Z) : Z -> Upper :=
  match k with
  | O => fun _ => up_one
  | S k =>
      let earlier := up_products factor k (z - 1) in
      let newest := up_scale (earlier (z - 1)%Z) (factor z) in
      fun i => if (i =? z)%Z then newest else earlier i
  end.

Record Factorials := { up_fact : nat -> Upper; up_over_fact : nat -> Upper }.

Definition factorials_to (size : nat) : Factorials :=
  let direct := up_products inject_Z size (Z.of_nat size) in
  let inverse := up_products (fun i => / inject_Z i) size (Z.of_nat size) in
  {| up_fact := fun i => direct (Z.of_nat i); up_over_fact := fun i => inverse (Z.of_nat i) |}.

Definition up_choose (F : Factorials) (a j : nat) : Upper :=
  up_times (up_fact F a) (up_times (up_over_fact F j) (up_over_fact F (a - j))).
Definition up_over_choose (F : Factorials) (a j : nat) : Upper :=
  up_times (up_over_fact F a) (up_times (up_fact F j) (up_fact F (a - j))).

(** * Tails

    P(X ≤ k)/P(X = k) by Horner's rule, in units of 2⁻⁸⁰, where [ratio i] is P(X = i − 1)/P(X = i). *)
Definition series_unit : positive := Eval compute in (2 ^ 80)%positive.
Fixpoint tail_series (ratio : Z -> Q) (k : nat) (z : Z) : Z :=
  match k with
  | O => Zpos series_unit
  | S k => let r := ratio z in (Qnum r * tail_series ratio k (z - 1) / QDen r + 1 + Zpos series_unit)%Z
  end.

Definition up_tail (last_term : Upper) (ratio : Z -> Q) (m : nat) : Upper :=
  up_scale last_term (tail_series ratio m (Z.of_nat m) # series_unit).

Definition up_binomial_tail (F : Factorials) (n m : nat) (p : Q) : Upper :=
  let odds := Qred ((1 - p) / p) in
  let past_n := whole n + 1 in
  up_tail (up_times (up_choose F n m) (up_times (up_power p m) (up_power (1 - p) (n - m))))
          (fun i => inject_Z i / (past_n - inject_Z i) * odds) m.

Definition up_hypergeometric_tail (F : Factorials) (N K n m : nat) : Upper :=
  let spare := whole (N - K) - whole n in
  let past_K := whole K + 1 in
  let past_n := whole n + 1 in
  up_tail (up_times (up_times (up_choose F K m) (up_choose F (N - K) (n - m))) (up_over_choose F N n))
          (fun i => let i := inject_Z i in i * (spare + i) / ((past_K - i) * (past_n - i))) m.

(** * PUBs: whether b ≥ m/n + G(m, e^−L) *)

Definition check_binomial (F : Factorials) (n m : nat) (L b : Q) : bool :=
  if Qle_bool 1 b then true
  else if Q_below 0 b && (m <=? n) then times_exp_below_one (up_binomial_tail F n m b) L
  else false.

(** k is the most ghost errors that b allows. *)
Definition check_hypergeometric (F : Factorials) (n n' m : nat) (L b : Q) : bool :=
  if Qle_bool 1 b then true else
  let k := Z.to_nat (Qfloor (whole n' * b)) in
  if Qle_bool (whole k / whole n') b && (k <? n') && (m <=? n)
  then times_exp_below_one (up_hypergeometric_tail F (n + n') (m + k + 1) n m) L
  else false.

(** c² is rational, so squaring leaves neither a root nor a logarithm. *)
Definition check_wor (n n' m : nat) (L b : Q) : bool :=
  let N := whole n + whole n' in
  let mean := whole m / whole n in
  let c2 := N / whole n * (N / whole n) * (L / (2 # 1)) in
  let room := (2 # 1) * whole n' * (b - mean) - c2 in
  Qle_bool 0 L && Qle_bool 0 room && Qle_bool (c2 * (c2 + (4 # 1) * N * mean)) (room * room).

(** * Ledgers. A [cost] is at least 1/δ_j. *)

Definition over_t (j : nat) : Q := (whole j + 1) * (whole j + (2 # 1)).

Definition check_direct_line (F : Factorials) (n : nat) (cost : Upper) (line : Line) : bool :=
  times_exp_below_one cost (- line_L line)
  && check_binomial F n (line_errors line) (line_L line) (line_bound line).

Fixpoint check_untouched_from (F : Factorials) (n : nat) (δ : Q) (j : nat) (lines : list (nat * Line)) :=
  match lines with
  | [] => true
  | (u, line) :: later =>
      if (u <=? n) && check_direct_line F u (up_scale up_one (over_t j / δ)) line
      then check_untouched_from F n δ (S j) later else false
  end.

Definition check_untouched (n : nat) (δ : Q) (runs : nat) (lines : list (nat * Line)) : bool :=
  Q_below 0 (δ / whole runs) && check_untouched_from (factorials_to n) n (δ / whole runs) 0 lines.

Definition check_binned (n : nat) (δ : Q) (classes d : nat) (cuts : list nat) (line : Line) : bool :=
  let s := length cuts in
  let F := factorials_to (n + 2 * s) in
  let shapes := up_scale (up_choose F (2 * s) s) (/ (whole s + 1)) in
  let frame := up_scale (up_times shapes (up_power (whole classes) (S s))) (over_t s / δ) in
  let cost := fold_right (fun k cost => up_scale cost (whole d * whole k)) frame cuts in
  Q_below 0 δ && (0 <? classes) && forallb (fun k => (0 <? d) && (0 <? k)) cuts
  && check_direct_line F n cost line.

Definition check_fixed (n : nat) (δ : Q) (k : nat) (line : Line) : bool :=
  Q_below 0 (δ / whole k) && check_direct_line (factorials_to n) n (up_scale up_one (/ (δ / whole k))) line.

(** With the share 1 the two L may be equal, which no strict test would pass. *)
Definition pays_its_share (share overall own : Q) : bool :=
  Q_below 0 share &&
  if Qeq_bool share 1 then Qle_bool overall own else times_exp_below_one (up_scale up_one (/ share)) (- (own - overall)).

Definition check_slices (n : nat) (L share : Q) (lines : list (nat * Line)) : bool :=
  let F := factorials_to n in
  forallb (fun '(rows, line) =>
             (rows <=? n) && pays_its_share share L (line_L line)
             && check_binomial F rows (line_errors line) (line_L line) (line_bound line)) lines.

(** A bet is a weight, a stake, and a hint: the portion of e^L that its wealth is to supply. *)
Definition Q_total {A} (l : list A) (f : A -> Q) : Q := fold_right (fun a rest => Qred (f a + rest)) 0 l.
Definition bet_factor (stake p x : Q) : Q := 1 + stake * ((p - x) / (1 - p)).

Definition supplies (losses : list (Q * nat)) (test : Upper -> bool) (p weight stake portion : Q) : bool :=
  if Qle_bool portion 0 then true else
  Q_below 0 weight && forallb (fun l => Q_below 0 (bet_factor stake p (fst l))) losses
  && test (fold_right (fun l rest => up_times (up_power (/ bet_factor stake p (fst l)) (snd l)) rest)
                      (up_scale up_one (portion / weight)) losses).

Definition check_betting (L share own p : Q) (bets : list (Q * Q * Q)) (losses : list (Q * nat)) : bool :=
  pays_its_share share L own
  && forallb (fun b => Qle_bool 0 (fst (fst b)) && Qle_bool 0 (snd (fst b)) && Qle_bool (snd (fst b)) 1) bets
  && Qle_bool (Q_total bets (fun b => fst (fst b))) 1
  && forallb (fun l => Qle_bool (fst l) 1) losses
  && if Qle_bool 1 p then true else
     let test := with_exp_below_one own in
     Qle_bool 1 (Q_total bets snd) && forallb (fun b => supplies losses test p (fst (fst b)) (snd (fst b)) (snd b)) bets.

Section Ghost.
  Context (n n' : nat) (pub_test : nat -> Q -> Q -> bool) (rank_test : nat -> Move -> bool).

  Definition check_ghost_line (cost : Upper) (line : Line) (b : Q) : bool :=
    times_exp_below_one cost (- line_L line)
    && pub_test (line_errors line) (line_L line) b
    && (Qle_bool 1 (line_bound line) || Qle_bool (b + 1 / whole n') (line_bound line)).

  (** b_j is not stored. This is the greatest that B_j and l̄_j allow. *)
  Definition greatest_rate (line : Line) (move : Move) : Q :=
    let b := (move_l_bar move - whole (line_errors line)) / whole n' in
    if Qle_bool 1 (line_bound line) then b else Qmin b (line_bound line - 1 / whole n').

  Definition check_move (m : nat) (b : Q) (move : Move) : bool :=
    (0 <? m) && (0 <? move_rank move) && Qle_bool 0 b && Qle_bool (whole m + whole n' * b) (move_l_bar move)
    && Q_below 0 (move_uniform move) && rank_test m move.

  Definition next_cost (j rank : nat) (cost : Upper) : Upper :=
    let N := whole n + whole n' in
    up_scale (up_times cost (up_power (N / whole n') (rank - 1))) (N / whole n * (over_t (S j) / over_t j)).

  Fixpoint check_ghost_from (j : nat) (cost : Upper) (steps : list (Line * Move)) (kept : Line) : bool :=
    match steps with
    | [] => check_ghost_line cost kept (line_bound kept - 1 / whole n')
    | (line, move) :: later =>
        let b := greatest_rate line move in
        if check_ghost_line cost line b && check_move (line_errors line) b move
        then check_ghost_from (S j) (next_cost j (move_rank move) cost) later kept else false
    end.

  Definition check_ghost (δ : Q) (runs : nat) (steps : list (Line * Move)) (kept : Line) : bool :=
    (0 <? n) && (0 <? n') && Q_below 0 (δ / whole runs)
    && check_ghost_from 0 (up_scale up_one ((4 # 1) / (δ / whole runs))) steps kept.
End Ghost.

Definition geometric_rank_test (m : nat) (move : Move) : bool :=
  let l := move_l_bar move in
  up_below_one (up_scale (up_power ((l - whole m) / l) (move_rank move)) (/ move_uniform move)).

Definition exact_rank_test (m : nat) (move : Move) : bool :=
  let k := (Qnum (move_l_bar move) - Z.of_nat m)%Z in
  let errors := whole m in
  let miss i := let unmarked := inject_Z (Z.max 0 (k + 1 - i)) in unmarked / (errors + unmarked) in
  let r := Z.of_nat (move_rank move) in
  (Qden (move_l_bar move) =? 1)%positive && (0 <=? k)%Z
  && up_below_one (up_scale (up_products miss (move_rank move) r r) (/ move_uniform move)).

Definition check_paper (n n' : nat) := check_ghost n n' (check_wor n n') geometric_rank_test.
Definition check_exact (n n' : nat) :=
  check_ghost n n' (check_hypergeometric (factorials_to (n + n')) n n') exact_rank_test.
Definition check_confirmed (n n' : nat) :=
  check_ghost n n' (check_hypergeometric (factorials_to (n + n')) n n') geometric_rank_test.
