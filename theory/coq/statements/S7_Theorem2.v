(** §7.2: Eq. (3) and Theorem 2, with the constants that the paper leaves implicit. Throughout, n′ = n.

    Probabilities are partial sums over the ranks up to K, as in S6_Procedure. Each bound holds for every K,
    and so for the whole series. *)

Require Export S6_Procedure.

(** * The procedure with any step weights

    §6.4 gives t_j = 1/((j + 1)(j + 2)) only as an example. This is [procedure] with [ts j] in its place. *)
Section AnyWeights.
  Context {Z C : Type} (ts : nat -> R) (L : Learner Z C) (n K : nat) (train : list Z).

  Fixpoint balanced_iterates (more j : nat) (c : C) (δ_j : R) : Law (list (Iterate C)) :=
    let here := {| classifier := c; level := δ_j |} in
    let m := errors (wrong L c) train in
    match more, m with
    | O, _ | _, O => certainly [here]
    | S more, _ =>
        R_j <~ ranks_up_to K m (l_bar n n m (G_WOR n n m δ_j)) ;;
        let δ_next := next_level (ts j) (ts (S j)) (q n n R_j) δ_j in
        point <~ uniform (filter (wrong L c) train) ;;
        later <~ balanced_iterates more (S j) (update L c point) δ_next ;;
        certainly (here :: later)
    end.

  Definition balanced_procedure (cap : nat) (δ_o : R) : Law (list (Iterate C)) :=
    balanced_iterates cap O (start L) (first_level (ts O) δ_o).
End AnyWeights.

Definition balanced_procedure_is_procedure : Prop :=
  forall Z C (L : Learner Z C) n K train cap δ_o,
    balanced_procedure t L n K train cap δ_o = procedure L n n K train cap δ_o.

(** * One step *)

(** The paper prints m for 2m. *)
Definition theorem_2_alternatives : Prop :=
  forall n m δ_j, (1 <= n)%nat -> 0 < δ_j <= 1 ->
    let c := sqrt (2 * ln (1 / δ_j)) in
    l_bar n n m (G_WOR n n m δ_j) = c ^ 2 / 2 + c / 2 * sqrt (c ^ 2 + 8 * INR m) + 2 * INR m.

(** l̄/m is the mean of the rank R_j. *)
Definition theorem_2_mean_rank : Prop :=
  forall n m δ_j, (1 <= n)%nat -> (1 <= m)%nat -> 0 < δ_j <= 1 ->
    l_bar n n m (G_WOR n n m δ_j) / INR m <= 4 + 2 * ln (1 / δ_j).

(** The mean of log(1/δ_{j+1}) over R_j. The last hypothesis says that δ_{j+1} ≤ 1 at the best rank. *)
Definition theorem_2_mean_step : Prop :=
  forall n m K t_j t_next δ_j, (1 <= n)%nat -> (1 <= m)%nat -> 0 < t_j -> 0 < t_next -> 0 < δ_j <= 1 ->
    next_level t_j t_next (q n n 1) δ_j <= 1 ->
    ranks_up_to K m (l_bar n n m (G_WOR n n m δ_j))
      (fun R_j => ln (1 / next_level t_j t_next (q n n R_j) δ_j))
    <= ln (1 / δ_j) + ln (t_j / t_next) + (4 + 2 * ln (1 / δ_j)) * ln 2.

(** * Eq. (3) *)

(** The run has at most [cap] steps, the paper's k̄, and their weights are at least τ > 0. If they fall, τ is
    t_k̄. The paper does not say that they are positive, but its theorem is false otherwise. *)
Definition capped_setting (ts : nat -> R) (cap : nat) (τ δ_o : R) : Prop :=
  0 < δ_o <= 1 /\ 0 < τ /\ forall j, (j <= cap)%nat -> τ <= ts j <= 1.

(** B. It depends on neither n, nor the data, nor the learner. *)
Definition mean_log_bound (cap : nat) (τ δ_o : R) : R := (1 + 2 * ln 2) ^ cap * (ln (2 / (τ * δ_o)) + 2) - 2.

(** The least of δ_0, δ_1, …. Whatever the stopping rule, δ_out is no smaller. *)
Definition least_level {C} (run : list (Iterate C)) : R := fold_left Rmin (map level run) 1.

(** The law of that level under P_z. *)
Definition least_level_law {Z C} ts (L : Learner Z C) (n K : nat) (z : list Z) cap δ_o : Law R :=
  parts <~ random_split z n ;;
  run <~ balanced_procedure ts L n K (fst parts) cap δ_o ;;
  certainly (least_level run).

Definition theorem_2_mean_level : Prop :=
  forall ts cap τ δ_o, capped_setting ts cap τ δ_o ->
  forall Z C (L : Learner Z C) n K z, (1 <= n)%nat ->
    least_level_law ts L n K z cap δ_o (fun δ_out => ln (1 / δ_out)) <= mean_log_bound cap τ δ_o.

(** A bound for every n, and that it tends to 0 with ε. *)
Definition eq_3 : Prop :=
  forall ts cap τ δ_o, capped_setting ts cap τ δ_o ->
    let tail ε := mean_log_bound cap τ δ_o / ln (1 / ε) in
    (forall Z C (L : Learner Z C) n K z ε, (1 <= n)%nat -> 0 < ε < 1 ->
       Pr (least_level_law ts L n K z cap δ_o) (fun δ_out => δ_out < ε) <= tail ε)
    /\ (forall η, 0 < η -> exists ε₀, 0 < ε₀ /\ forall ε, 0 < ε < ε₀ -> 0 <= tail ε < η).

(** * Theorem 2 *)

(** √n·G, after m training errors at the level δ_out. *)
Definition scaled_output (n m : nat) (δ_out : R) : R := sqrt (INR n) * output n (G_WOR n n m δ_out).

Definition theorem_2_scaled_gap : Prop :=
  forall n m δ_out, (1 <= n)%nat -> (m <= n)%nat -> 0 < δ_out <= 1 ->
    scaled_output n m δ_out <= 3 * ln (1 / δ_out) + 2.

(** The one event implies the other, and so is no likelier. *)
Definition theorem_2_reduction : Prop :=
  forall n m δ_out C, (1 <= n)%nat -> (m <= n)%nat -> 0 < δ_out <= 1 ->
    scaled_output n m δ_out > C -> δ_out < exp ((2 - C) / 3).

(** P_IID(√n·G > C at some iterate). No stopping rule, random or not, gives √n·G_{L_n} > C a greater
    chance. *)
Definition chance_of_large_gap {Z State} (D : Distribution Z) (L : Learner Z State) (n : nat)
    (run_on : list Z -> Law (list (Iterate State))) (C : R) : R :=
  Pr (train <~ iid D n ;; run <~ run_on train ;; certainly (train, run))
     (fun '(train, run) => exists it, In it run /\ sqrt (INR n) * output_at L n n train it > C).

(** A bound for every n, and that it tends to 0 as C grows. *)
Definition theorem_2 : Prop :=
  forall ts cap τ δ_o, capped_setting ts cap τ δ_o ->
    let tail C := 3 * mean_log_bound cap τ δ_o / (C - 2) in
    (forall Z State (D : Distribution Z) (L : Learner Z State) n K C, (1 <= n)%nat -> C > 2 ->
       chance_of_large_gap D L n (fun train => balanced_procedure ts L n K train cap δ_o) C <= tail C)
    /\ (forall η, 0 < η -> exists C₀, forall C, C > C₀ -> 0 <= tail C < η).

(** Theorem 2 as the paper has it, for [procedure] itself: lim_{C→∞} limsup_{n→∞} P_IID(√n·G_{L_n} > C) = 0.
    One C₀ serves for every n, which is more than the lim sup asks, and for every learner and
    distribution. *)
Definition theorem_2_as_printed : Prop :=
  forall cap δ_o η, 0 < δ_o <= 1 -> 0 < η -> exists C₀, forall C, C > C₀ ->
  forall Z State (D : Distribution Z) (L : Learner Z State) n K, (1 <= n)%nat ->
    chance_of_large_gap D L n (fun train => procedure L n n K train cap δ_o) C < η.

(** The paper's weights meet the hypotheses for every cap. With one step and δ_o = 0.05, the bound at C =
    1000 is below 0.1. And the first step meets the hypothesis of [theorem_2_mean_step]. *)
Definition theorem_2_instance : Prop :=
  (forall cap, capped_setting t cap (t cap) (1 / 20))
  /\ 3 * mean_log_bound 1 (t 1) (1 / 20) / (1000 - 2) < 1 / 10
  /\ next_level (t 0) (t 1) (q 1 1 1) (first_level (t 0) (1 / 20)) <= 1.

(** The rate 1/√n is exact: at a fixed level, if the training error rate tends to p then √n·G tends to
    2·√(p·log(1/δ_out)). [Un_cv u x] says that the sequence u converges to x. *)
Definition theorem_2_limit : Prop :=
  forall (m : nat -> nat) p δ_out, 0 < δ_out <= 1 -> 0 <= p -> Un_cv (fun n => INR (m n) / INR n) p ->
    Un_cv (fun n => scaled_output n (m n) δ_out) (2 * sqrt (p * ln (1 / δ_out))).

(** Every point is misclassified. *)
Definition theorem_2_limit_instance : Prop := Un_cv (fun n => INR n / INR n) 1.
