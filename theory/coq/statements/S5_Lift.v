(** §5: from sampling without replacement to IID sampling. The binomial median, Lemma 3 and Corollary 1. *)

From Coq Require Export Permutation.
Require Export S4_Lemmas.

(** A binomial count exceeds its mean less 1 at least half the time. *)
Definition uhlmann_median : Prop :=
  forall n' p, 0 <= p <= 1 -> 1 <= 2 * Pr (binomial n' p) (fun B => INR n' * p - 1 < INR B).

(** The learner L makes a classifier from the training set and from its own draws ω′, which have the law
    [coins] and are independent of the data. *)
Section Lift.
  Context {Z C Ω' : Type} (wrong : C -> Z -> bool) (coins : Law Ω') (L : list Z -> Ω' -> C) (n n' : nat).

  (** R_{IID−S}(c_L) and R_{S′−S}(c_L). *)
  Definition true_gap (D : Distribution Z) (train : list Z) (ω' : Ω') : R :=
    risk D (wrong (L train ω')) - error_rate (wrong (L train ω')) train.
  Definition ghost_gap (train test : list Z) (ω' : Ω') : R :=
    error_rate (wrong (L train ω')) test - error_rate (wrong (L train ω')) train.

  (** P_IID, for the training set and the draws. *)
  Definition iid_training (D : Distribution Z) : Law (list Z * Ω') :=
    train <~ iid D n ;; ω' <~ coins ;; certainly (train, ω').

  (** The same, with the test set. *)
  Definition with_coins (samples : Law (list Z * list Z)) : Law (list Z * list Z * Ω') :=
    s <~ samples ;; ω' <~ coins ;; certainly (s, ω').
  Definition two_samples (D : Distribution Z) : Law (list Z * list Z) :=
    train <~ iid D n ;; test <~ iid D n' ;; certainly (train, test).

  (** S ⊂ z: in some order, z is the n training points and n′ others. *)
  Definition is_part_of (train z : list Z) : Prop :=
    exists test, length train = n /\ length test = n' /\ Permutation z (train ++ test).

  (** For each z, [G_z z] is a level-δ PUB for c_L when z is split at random. Each part keeps the order of z,
      where the paper permutes: a learner may shuffle with its own draws. *)
  Definition each_is_a_pub (G_z : list Z -> list Z -> Ω' -> R) (δ : R) : Prop :=
    forall z, length z = (n + n')%nat ->
      Pr (with_coins (random_split z n))
         (fun '(train, test, ω') => G_z z train ω' < ghost_gap train test ω') <= δ.

  (** 1/n′ + G_z is below the true gap for every z that holds the training set. That is so whenever
      G = 1/n′ + sup G_z is below it, and needs no care for an infinite supremum. *)
  Definition lifted_fails (G_z : list Z -> list Z -> Ω' -> R) (D : Distribution Z) : list Z * Ω' -> Prop :=
    fun '(train, ω') => forall z, is_part_of train z -> 1 / INR n' + G_z z train ω' < true_gap D train ω'.
End Lift.

(** Uhlmann's inequality. ε may depend on the training set and the draws. *)
Definition uhlmann : Prop :=
  forall Z C Ω' (wrong : C -> Z -> bool) (coins : Law Ω') L n n' D (ε : list Z -> Ω' -> R),
    IsLaw coins -> (0 < n')%nat ->
    Pr (iid_training coins n D) (fun '(train, ω') => ε train ω' < true_gap wrong L D train ω')
    <= 2 * Pr (with_coins coins (two_samples n n' D))
              (fun '(train, test, ω') => ε train ω' - 1 / INR n' < ghost_gap wrong L train test ω').

(** Lemma 3. The paper's Corollary 1 is this statement with an MCA for L. *)
Definition lemma_3 : Prop :=
  forall Z C Ω' (wrong : C -> Z -> bool) (coins : Law Ω') L n n' D G_z δ,
    IsLaw coins -> (0 < n')%nat -> each_is_a_pub wrong coins L n n' G_z δ ->
    Pr (iid_training coins n D) (lifted_fails wrong L n n' G_z D) <= 2 * δ.

(** §2: an MCA. It starts at c_o, selects with s, and takes any number of steps, which covers every stopping
    rule h. [M_z z c] lists the alternatives of c, given the train-test set z. *)
Record MCA (Z C Ω' : Type) := {
  c_o : C;
  selection : C -> list Z -> Ω' -> C;
  steps_taken : list Z -> Ω' -> nat;
  M_z : list Z -> C -> list C }.
Arguments c_o {Z C Ω'}. Arguments selection {Z C Ω'}. Arguments steps_taken {Z C Ω'}. Arguments M_z {Z C Ω'}.

Section MCA.
  Context {Z C Ω' : Type} (wrong : C -> Z -> bool) (L : MCA Z C Ω') (n n' : nat) (t : nat -> R) (G : Gap).

  (** c_j, and c_L. *)
  Fixpoint c_at (j : nat) (train : list Z) (ω' : Ω') : C :=
    match j with O => c_o L | S j => selection L (c_at j train ω') train ω' end.
  Definition mca_output (train : list Z) (ω' : Ω') : C := c_at (steps_taken L train ω') train ω'.

  (** The product of 1/|M_z(c_j)| over j < k. *)
  Fixpoint uniform_choices (z : list Z) (k : nat) (train : list Z) (ω' : Ω') : R :=
    match k with
    | O => 1
    | S j => uniform_choices z j train ω' * (1 / INR (length (M_z L z (c_at j train ω'))))
    end.

  (** G_z is the microchoice bound with the uniform q. *)
  Definition microchoice_gap (δ : R) (z train : list Z) (ω' : Ω') : R :=
    let k := steps_taken L train ω' in
    G (errors (wrong (mca_output train ω')) train) (t k * uniform_choices z k train ω' * δ).

  (** M_z has every selection from a part of z, the t_k are step weights, and G is a PUB. *)
  Definition mca_premises : Prop :=
    (forall z train c ω', is_part_of n n' train z -> In (selection L c train ω') (M_z L z c)) /\
    (forall k, 0 < t k) /\ (forall K, sum_below K t <= 1) /\
    is_wor_pub n n' G /\ is_monotone G.
End MCA.

(** Corollary 1, with the microchoice bound for G_z. *)
Definition corollary_1 : Prop :=
  forall Z C Ω' (wrong : C -> Z -> bool) (coins : Law Ω') (L : MCA Z C Ω') n n' t G D δ,
    IsLaw coins -> (0 < n')%nat -> mca_premises L n n' t G -> 0 < δ <= 1 ->
    Pr (iid_training coins n D) (lifted_fails wrong (mca_output L) n n' (microchoice_gap wrong L t G δ) D)
    <= 2 * δ.

(** * The hypotheses can be met

    A fair coin picks the first or the second training point, and in one step c rises past it. *)
Definition rise_past_a_point : MCA nat nat bool :=
  {| c_o := O;
     selection := fun c train (heads : bool) => S (max c (nth (if heads then 0 else 1) train O));
     steps_taken := fun _ _ => 1%nat;
     M_z := fun z c => map (fun x => S (max c x)) z |}.

Definition corollary_1_instance : Prop := mca_premises rise_past_a_point 50 50 t (G_WOR 50 50).

Definition lemma_3_instance : Prop :=
  let fair_coin := with_chance (1 / 2) (certainly true) (certainly false) in
  IsLaw fair_coin /\
  each_is_a_pub from_c_up fair_coin (mca_output rise_past_a_point) 50 50
    (microchoice_gap from_c_up rise_past_a_point t (G_WOR 50 50) (1 / 20)) (1 / 20).
