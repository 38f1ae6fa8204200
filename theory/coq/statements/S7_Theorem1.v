(** §7.1: Theorem 1, for the procedure just as the paper gives it.

    A run is the list of its iterates. The statements hold for every [max_steps] and every [K], that is, for
    every horizon and every partial sum over the ranks. They speak of all the iterates at once, so any rule
    may stop the run or choose the iterate that is kept. *)

Require Export S6_Procedure.

Section Events.
  Context {Z C : Type} (L : Learner Z C) (n n' : nat).

  (** At some iterate, the error rate on the test set exceeds that on the training set by more than
      G_WOR(δ_j). *)
  Definition test_gap_exceeded (train test : list Z) (run : list (Iterate C)) : Prop :=
    exists it, In it run /\
      let c := wrong L (classifier it) in
      G_WOR n n' (errors c train) (level it) < error_rate c test - error_rate c train.

  (** At some iterate, the generalization error R_P − R_S exceeds the output. *)
  Definition output_exceeded (D : Distribution Z) (train : list Z) (run : list (Iterate C)) : Prop :=
    exists it, In it run /\
      let c := wrong L (classifier it) in
      output_at L n n' train it < risk D c - error_rate c train.

  (** Draw n independent points, and run the procedure on them. *)
  Definition train_and_run (D : Distribution Z) (K max_steps : nat) (δ_o : R) :=
    train <~ iid D n ;;
    run <~ procedure L n n' K train max_steps δ_o ;;
    certainly (train, run).
End Events.

(** For any n + n′ points, split at random, G_WOR(δ_j) is a PUB of level δ_o/2. *)
Definition theorem_1_given_z : Prop :=
  forall (Z C : Type) (L : Learner Z C) (n n' K max_steps : nat) (δ_o : R) (z : list Z),
    (0 < n)%nat -> (0 < n')%nat -> 0 < δ_o <= 1 -> length z = (n + n')%nat ->
    Pr (s <~ random_split z n ;; run <~ procedure L n n' K (fst s) max_steps δ_o ;; certainly (s, run))
       (fun '((train, test), run) => test_gap_exceeded L n n' train test run) <= δ_o / 2.

(** Theorem 1. The output is a PUB of level δ_o, for every learner that steps on a misclassified point. *)
Definition theorem_1 : Prop :=
  forall (Z C : Type) (L : Learner Z C) (D : Distribution Z) (n n' K max_steps : nat) (δ_o : R),
    (0 < n)%nat -> (0 < n')%nat -> 0 < δ_o <= 1 ->
    Pr (train_and_run L n n' D K max_steps δ_o)
      (fun '(train, run) => output_exceeded L n n' D train run) <= δ_o.

(** * The theorem is not empty

    The perceptron on the line: a point is (x, y), and it is misclassified unless y·a·x > 0. *)
Definition line_perceptron : Learner (R * R) R := {|
  start := 0;
  wrong := fun a '(x, y) => if Rlt_dec 0 (y * a * x) then false else true;
  update := fun a '(x, y) => a + y * x |}.

(** For some distribution, with n = n′ = 1000 and δ_o = 0.05, there is a positive probability that the first
    update brings the bound on the risk, R_S + output, below 0.02. *)
Definition theorem_1_instance : Prop :=
  exists D : Distribution (R * R),
    0 < Pr (train_and_run line_perceptron 1000 1000 D 1 1 (5 / 100))
           (fun '(train, run) => exists it, In it run /\
              error_rate (wrong line_perceptron (classifier it)) train
              + output_at line_perceptron 1000 1000 train it < 2 / 100).
