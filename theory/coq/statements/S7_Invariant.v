(** §7.1: the paper's induction. The procedure never spends more than μ′ allows. *)

Require Export S4_Lemmas.

(** One run, with everything that chance decides fixed: the split of z, the orders of precedence π, the
    iterates c_j and the ranks R_j that were drawn. [M c] lists the alternatives of c. *)
Section Run.
  Context {Z C : Type} (wrong : C -> Z -> bool) (train test : list Z) (M : C -> list C) (π : C -> C -> nat).
  Context (c : nat -> C) (R_ : nat -> nat) (G : Gap) (δ_o : R).
  Let n := length train.
  Let n' := length test.

  (** Eq. (2) is taken with q_c(c′) = q(π(c)(c′)). *)
  Definition by_precedence : Choices C :=
    {| origin := c O; alternatives := M; q_c := fun c c' => q n n' (π c c'); t_k := t |}.

  (** δ_j, as the procedure of §6.4 computes it. *)
  Fixpoint level_at (j : nat) : R :=
    match j with
    | O => first_level (t O) δ_o
    | S j => next_level (t j) (t (S j)) (q n n' (R_ j)) (level_at j)
    end.

  (** Step j moves to an alternative, and R_j is coupled to its rank: R_j ≥ π if l̄_j ≥ l_j (§6.3). *)
  Definition coupled_step (j : nat) : Prop :=
    let m := errors (wrong (c j)) train in
    let l := INR m + INR (errors (wrong (c j)) test) in
    In (c (S j)) (M (c j)) /\ (l <= l_bar n n' m (G m (level_at j)) -> (π (c j) (c (S j)) <= R_ j)%nat).

  (** c_j keeps to the PUB at the level ε. *)
  Definition within_pub (j : nat) (ε : R) : Prop :=
    error_rate (wrong (c j)) test - error_rate (wrong (c j)) train <= G (errors (wrong (c j)) train) ε.

  (** The alternatives are listed by their ranks 1, 2, …. Before step i, each step is coupled and each c_j
      keeps to the PUB that Lemma 2 gives it. *)
  Definition invariant_premises (μ μ' : C -> R) (i : nat) : Prop :=
    (0 < n)%nat /\ (0 < n')%nat /\ 0 < δ_o <= 1 /\ is_monotone G /\
    (forall c, map (π c) (M c) = seq 1 (length (M c))) /\
    is_mu by_precedence μ /\ is_mu_prime by_precedence μ' /\
    forall j, (j < i)%nat -> coupled_step j /\ within_pub j (μ (c j) * δ_o / 2).
End Run.

Definition invariant : Prop :=
  forall Z C (wrong : C -> Z -> bool) train test M π c R_ G δ_o μ μ' i,
    invariant_premises wrong train test M π c R_ G δ_o μ μ' i ->
    level_at train test R_ δ_o i <= μ' (c i) * δ_o / 2.

(** The hypotheses can be met: three steps, each to the first of two alternatives, and each charged the rank
    2. *)
Definition invariant_instance : Prop :=
  exists μ μ',
    invariant_premises from_c_up [2%nat] [2%nat] (fun c => [c + 1; c + 2]%nat) (fun c c' => c' - c)%nat
      (fun j => j) (fun _ => 2%nat) (G_WOR 1 1) (1 / 20) μ μ' 3.
