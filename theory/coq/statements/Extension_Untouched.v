(** Beyond the paper: method untouched, which bounds c_j on the rows never probed (docs/proofs/extensions.md). *)

Require Export S6_Procedure Extension_PUBs.

(** K probes: independent and uniform among the positions 0, …, n − 1, so drawn with replacement. *)
Fixpoint random_probes (n K : nat) : Law (list nat) :=
  match K with
  | O => certainly []
  | S K => i <~ uniform (seq 0 n) ;; rest <~ random_probes n K ;; certainly (i :: rest)
  end.

(** The rows whose positions are not in V. The first row has the position i. *)
Fixpoint rows_outside {Z} (V : list nat) (i : nat) (rows : list Z) : list Z :=
  match rows with
  | [] => []
  | x :: rest =>
      if in_dec Nat.eq_dec i V then rows_outside V (S i) rest else x :: rows_outside V (S i) rest
  end.

(** From c, with the positions V touched so far, probe until there have been j updates. Every probe touches
    its row, and a mistake also updates. The result is the classifier and the rows still untouched, or [None]
    if the probes run out first. [nth_error train i] is the row at position i. *)
Fixpoint probe {Z C} (L : Learner Z C) (train : list Z) (probes : list nat) (j : nat) (c : C) (V : list nat)
    : option (C * list Z) :=
  match j, probes with
  | O, _ => Some (c, rows_outside V 0 train)
  | S _, [] => None
  | S fewer, i :: later =>
      match nth_error train i with
      | Some x =>
          if wrong L c x then probe L train later fewer (update L c x) (i :: V)
          else probe L train later j c (i :: V)
      | None => None
      end
  end.

(** The run reaches step j, where c_j is c and the untouched rows are [rows]. It has no stopping rule, so the
    iterates of a run that has one are among these. *)
Definition reaches {Z C} (L : Learner Z C) train probes (j : nat) (c : C) (rows : list Z) : Prop :=
  probe L train probes j (start L) [] = Some (c, rows).

(** A search ends on a uniformly random mistake, as in §6.1. The chance that it ends on a given one within K
    probes is a partial sum of a series, whose limit is 1/m. Here f is any function of the next
    classifier. *)
Definition untouched_path : Prop :=
  forall Z C (L : Learner Z C) (train : list Z) (c : C) (V : list nat),
    let n := length train in
    let m := errors (wrong L c) train in
    let after_rejections k := (1 - INR m / INR n) ^ k / INR n in
    (1 <= m)%nat ->
    infinite_sum after_rejections (1 / INR m) /\
    forall K (f : C -> R),
      random_probes n K
        (fun probes => match probe L train probes 1 c V with Some (next, _) => f next | None => 0 end)
      = sum_below K after_rejections * sum (filter (wrong L c) train) (fun x => f (update L c x)).

(** The n rows, and K probes that are independent of them. *)
Definition rows_and_probes {Z} (D : Distribution Z) (n K : nat) : Law (list Z * list nat) :=
  train <~ iid D n ;; probes <~ random_probes n K ;; certainly (train, probes).

(** Given that c_j = c and u_j = u, the count e_j is binomial, with u trials and the rate R_P(c). *)
Definition untouched_rows : Prop :=
  forall Z C (D : Distribution Z) (L : Learner Z C) (n K j : nat) (c : C) (u e : nat), (1 <= n)%nat ->
    let p := risk D (wrong L c) in
    Pr (rows_and_probes D n K) (fun '(train, probes) =>
         exists rows, reaches L train probes j c rows /\ length rows = u /\ errors (wrong L c) rows = e)
    = choose u e * p ^ e * (1 - p) ^ (u - e)
      * Pr (rows_and_probes D n K) (fun '(train, probes) =>
             exists rows, reaches L train probes j c rows /\ length rows = u).

(** B_j, for e errors on u untouched rows at the level δ_j. [G u] is the PUB for u rows.
    With no row or no level, the bound is 1. *)
Definition untouched_bound (G : nat -> Gap) (u e : nat) (δ_j : R) : R :=
  if Nat.eq_dec u 0 then 1 else if Rle_dec δ_j 0 then 1 else Rmin 1 (INR e / INR u + G u e δ_j).

(** [levels j] is δ_j = exp(−L_j): that is t_j·δ, or less if L_j is rounded up. *)
Definition untouched_assumptions (G : nat -> Gap) (weights levels : nat -> R) (δ : R) : Prop :=
  (forall u, (1 <= u)%nat -> is_iid_pub u (G u)) /\
  0 < δ <= 1 /\
  (forall k, sum_below k weights <= 1) /\
  (forall j, 0 <= levels j <= weights j * δ).

(** Some iterate has a risk above a bound B that may be reported for it: B_j, or anything greater. *)
Definition untouched_fails {Z C} (D : Distribution Z) (L : Learner Z C) G (levels : nat -> R) train probes :=
  exists j c rows B,
    reaches L train probes j c rows /\
    untouched_bound G (length rows) (errors (wrong L c) rows) (levels j) <= B /\
    B < risk D (wrong L c).

(** All the bounds hold together with probability 1 − δ, however many probes are made. *)
Definition untouched_theorem : Prop :=
  forall Z C (D : Distribution Z) (L : Learner Z C) G weights levels δ (n K : nat),
    untouched_assumptions G weights levels δ -> (1 <= n)%nat ->
    Pr (rows_and_probes D n K) (fun '(train, probes) => untouched_fails D L G levels train probes) <= δ.

(** The same holds for each endless stream of probes, with no limit on the length of the run.
    [map stream (seq 0 K)] is its first K probes. *)
Definition untouched_endless : Prop :=
  forall Z C (D : Distribution Z) (L : Learner Z C) G weights levels δ (n : nat) (stream : nat -> nat),
    untouched_assumptions G weights levels δ ->
    Pr (iid D n) (fun train => exists K, untouched_fails D L G levels train (map stream (seq 0 K))) <= δ.

(** It also holds if a random k of k + n rows are set aside as a pilot, on which the learner may depend. *)
Definition untouched_with_pilot : Prop :=
  forall Z C (D : Distribution Z) (L : list Z -> Learner Z C) G weights levels δ (k n K : nat),
    untouched_assumptions G weights levels δ -> (1 <= n)%nat ->
    Pr (rows <~ iid D (k + n) ;; s <~ random_split rows k ;;
        probes <~ random_probes n K ;; certainly (s, probes))
       (fun '(pilot, train, probes) => untouched_fails D (L pilot) G levels train probes) <= δ.

(** An instance, with G_IID and δ = 1/20. A point is just a label, and the learner predicts the last label
    that it got wrong. It probes row 0 twice in vain, and then row 1. That leaves 98 rows, and B_1 < 1/5. *)
Definition untouched_theorem_instance : Prop :=
  let L := {| start := false; wrong := xorb; update := fun _ y => y |} in
  untouched_assumptions G_IID t (fun j => t j * (1 / 20)) (1 / 20) /\
  reaches L (false :: repeat true 99) [0; 0; 1]%nat 1 true (repeat true 98) /\
  untouched_bound G_IID 98 (errors (wrong L true) (repeat true 98)) (t 1 * (1 / 20)) < 1 / 5.
Definition untouched_endless_instance : Prop := untouched_theorem_instance.
Definition untouched_with_pilot_instance : Prop := untouched_theorem_instance.
