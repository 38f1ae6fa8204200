(** §4: Lemmas 1 and 2, the measure μ of Eq. (2), and the microchoice bound for finite alternatives. *)

Require Export Formulas.

(** * Lemmas 1 and 2 *)

(** Only finitely many outcomes count. *)
Definition finitely_supported {Ω} (P : Law Ω) : Prop :=
  exists outcomes, forall f g, (forall ω, In ω outcomes -> f ω <= g ω) -> P f <= P g.

(** The two ways of sampling are such laws. *)
Definition sampling_is_finite : Prop :=
  forall Z (D : Distribution Z) (z : list Z) n,
    finitely_supported (iid D n) /\ finitely_supported (random_split z n).

(** There may be infinitely many classifiers. Every finite set of them has a mass of at most 1. *)
Definition sub_probability {C} (μ : C -> R) : Prop :=
  (forall c, 0 <= μ c) /\ forall set, NoDup set -> sum set μ <= 1.

(** An outcome ω has the data and the learner's own draws. Under it, c has the generalization error [excess c
    ω], and G_c(ε) is [G_c c ε ω]. *)
Record Bounds (Ω C : Type) := { excess : C -> Ω -> R; G_c : C -> R -> Ω -> R }.
Arguments excess {Ω C}. Arguments G_c {Ω C}.

Section Bounds.
  Context {Ω C : Type} (P : Law Ω) (B : Bounds Ω C).

  (** G_c(ε) is below the generalization error. G_c(0) is infinite, and so never is. *)
  Definition falls_short (c : C) (ε : R) (ω : Ω) : Prop := 0 < ε /\ G_c B c ε ω < excess B c ω.

  (** P is a finite law, under which G_c(ε) is a level-ε PUB for each fixed c. *)
  Definition fixed_pubs : Prop :=
    IsLaw P /\ finitely_supported P /\ forall c ε, 0 < ε <= 1 -> Pr P (falls_short c ε) <= ε.

  Definition falling_pubs : Prop :=
    forall c ω ε₁ ε₂, 0 < ε₁ <= ε₂ -> ε₂ <= 1 -> G_c B c ε₂ ω <= G_c B c ε₁ ω.
End Bounds.

(** Lemma 1. The output c_L may be any function of the outcome. *)
Definition lemma_1 : Prop :=
  forall Ω C (P : Law Ω) (B : Bounds Ω C) μ (c_L : Ω -> C) δ,
    fixed_pubs P B -> sub_probability μ -> 0 < δ <= 1 ->
    Pr P (fun ω => falls_short B (c_L ω) (μ (c_L ω) * δ) ω) <= δ.

(** Lemma 2. *)
Definition lemma_2 : Prop :=
  forall Ω C (P : Law Ω) (B : Bounds Ω C) μ δ,
    fixed_pubs P B -> sub_probability μ -> 0 < δ <= 1 ->
    Pr P (fun ω => exists c, falls_short B c (μ c * δ) ω) <= δ.

(** * The measure μ *)

(** c_o, the alternatives M^s(c), the weight q_c(c′) of an alternative, and the factors t_k. *)
Record Choices (C : Type) := { origin : C; alternatives : C -> list C; q_c : C -> C -> R; t_k : nat -> R }.
Arguments origin {C}. Arguments alternatives {C}. Arguments q_c {C}. Arguments t_k {C}.

(** s is the sum of a series whose terms are not negative: the least upper bound of its partial sums. *)
Definition sums_to (term : nat -> R) (s : R) : Prop := is_lub (fun x => exists K, x = sum_below K term) s.

Section Measure.
  Context {C : Type} (A : Choices C).

  (** The t_k sum to at most 1, and so does each q_c. *)
  Definition proper_weights : Prop :=
    (forall k, 0 <= t_k A k) /\ (forall K, sum_below K (t_k A) <= 1) /\
    (forall c c', 0 <= q_c A c c') /\ (forall c, sum (alternatives A c) (q_c A c) <= 1).

  (** A path of k steps is the list c_k, …, c_1, the latest first. The empty path ends at c_o. *)
  Definition end_of (path : list C) : C := match path with [] => origin A | c :: _ => c end.

  (** All the paths of k steps: each path of k − 1 steps, followed by each alternative of its end. *)
  Fixpoint paths (k : nat) : list (list C) :=
    match k with
    | O => [[]]
    | S k => flat_map (fun path => map (fun c => c :: path) (alternatives A (end_of path))) (paths k)
    end.

  (** ∏ q_{c_j}(c_{j+1}). *)
  Fixpoint product_of_q (path : list C) : R :=
    match path with [] => 1 | c :: before => product_of_q before * q_c A (end_of before) c end.

  (** Eq. (2). *)
  Definition term_of_mu (c : C) (k : nat) : R :=
    t_k A k * sum (paths k) (fun path => indicator (end_of path = c) * product_of_q path).
  Definition is_mu (μ : C -> R) : Prop := forall c, sums_to (term_of_mu c) (μ c).

  (** §7.1: μ′(c) is the largest weight of a path to c, or 0 if there is none. *)
  Definition is_mu_prime (μ' : C -> R) : Prop :=
    forall c, is_lub (fun w => w = 0 \/ exists k path,
                        In path (paths k) /\ end_of path = c /\ w = t_k A k * product_of_q path) (μ' c).
End Measure.

(** The series of Eq. (2) converges, and μ′ is finite. *)
Definition measures_exist : Prop :=
  forall C (A : Choices C), proper_weights A -> exists μ μ', is_mu A μ /\ is_mu_prime A μ'.

Definition eq_2_total : Prop :=
  forall C (A : Choices C) μ, proper_weights A -> is_mu A μ -> sub_probability μ.

Definition mu_prime_below : Prop :=
  forall C (A : Choices C) μ μ', proper_weights A -> is_mu A μ -> is_mu_prime A μ' -> forall c, μ' c <= μ c.

(** The paper's factors t_j = 1/((j + 1)(j + 2)) sum to 1. *)
Definition step_weights : Prop := sums_to t 1.

(** The bound from a path's weight holds for all paths at once, and so for the one that the run takes. *)
Definition finite_bound : Prop :=
  forall Ω C (P : Law Ω) (B : Bounds Ω C) (A : Choices C) δ,
    fixed_pubs P B -> falling_pubs B -> proper_weights A -> 0 < δ <= 1 ->
    Pr P (fun ω => exists k path,
            In path (paths A k) /\ falls_short B (end_of A path) (t_k A k * product_of_q A path * δ) ω) <= δ.

(** * The hypotheses can be met *)

(** The bounds that a gap G gives when z is split into a training set and a test set. *)
Definition split_bounds {Z C} (wrong : C -> Z -> bool) (G : Gap) : Bounds (list Z * list Z) C :=
  {| excess := fun c '(train, test) => error_rate (wrong c) test - error_rate (wrong c) train;
     G_c := fun c ε '(train, _) => G (errors (wrong c) train) ε |}.

(** Points and classifiers are whole numbers. c gets the points from c up wrong, and may rise by 1 or by
    2. *)
Definition from_c_up (c x : nat) : bool := Nat.leb c x.
Definition rise_by_1_or_2 : Choices nat :=
  {| origin := O; alternatives := fun c => [c + 1; c + 2]%nat; q_c := fun _ _ => 1 / 2; t_k := t |}.

(** For every statement above: the points 0, …, 99 are split in halves, and the PUB is G_WOR. *)
Definition finite_bound_instance : Prop :=
  let B := split_bounds from_c_up (G_WOR 50 50) in
  fixed_pubs (random_split (seq 0 100) 50) B /\ falling_pubs B /\ proper_weights rise_by_1_or_2 /\
  exists μ μ', is_mu rise_by_1_or_2 μ /\ is_mu_prime rise_by_1_or_2 μ' /\ sub_probability μ /\ 1 / 2 <= μ O.
