(** Beyond the paper: decision trees, by methods binned and continuous (docs/proofs/trees.md).

    A point is a pair of a row, of type X, and its class. The classes are 0, …, C − 1. *)

Require Export Formulas.

Inductive Tree (Split : Type) :=
  | Leaf (class : nat)
  | Node (σ : Split) (on_left on_right : Tree Split).
Arguments Leaf {Split}. Arguments Node {Split}.

(** The splits of a tree, and s, their number. *)
Fixpoint splits_of {Split} (T : Tree Split) : list Split :=
  match T with Leaf _ => [] | Node σ l r => σ :: splits_of l ++ splits_of r end.
Definition tree_size {Split} (T : Tree Split) : nat := length (splits_of T).

(** Each leaf names one of the C classes, and each split is an allowed one. *)
Fixpoint is_tree {Split} (C : nat) (allowed : Split -> Prop) (T : Tree Split) : Prop :=
  match T with
  | Leaf class => (class < C)%nat
  | Node σ l r => allowed σ /\ is_tree C allowed l /\ is_tree C allowed r
  end.

(** Whether T misclassifies a point. [goes_left σ x] says whether the split σ sends the row x left. *)
Fixpoint tree_wrong {Split X} (goes_left : Split -> X -> bool) (T : Tree Split) (point : X * nat) : bool :=
  match T with
  | Leaf class => negb (class =? snd point)
  | Node σ l r =>
      if goes_left σ (fst point) then tree_wrong goes_left l point else tree_wrong goes_left r point
  end.

(** The weight of a size, a shape and the leaves' classes. [fact] is the factorial. *)
Definition catalan (s : nat) : R := INR (fact (2 * s)) / (INR (fact s) * INR (fact (s + 1))).
Definition frame_weight (C s : nat) : R := t s / catalan s / INR C ^ (s + 1).

(** * Method binned *)

(** There are d columns, and [cuts_in i] cuts in column i. A split is a pair of a column and one of its
    cuts. *)
Record Bins (X : Type) := {
  bin_columns : nat;
  cuts_in : nat -> nat;
  cut_left : nat * nat -> X -> bool }.
Arguments bin_columns {X}. Arguments cuts_in {X}. Arguments cut_left {X}.

Definition is_cut {X} (bins : Bins X) (σ : nat * nat) : Prop :=
  (fst σ < bin_columns bins)%nat /\ (snd σ < cuts_in bins (fst σ))%nat.

(** q_v, for a split on a column with k cuts. *)
Definition binned_split (d k : nat) : R := 1 / (INR d * INR k).

(** w(T), from the list of the k_v: the frame's weight times the product of the q_v. *)
Definition binned_weight (C d : nat) (cuts : list nat) : R :=
  frame_weight C (length cuts) * fold_right (fun k product => binned_split d k * product) 1 cuts.

Definition binned_tree_weight {X} (C : nat) (bins : Bins X) (T : Tree (nat * nat)) : R :=
  binned_weight C (bin_columns bins) (map (fun σ => cuts_in bins (fst σ)) (splits_of T)).

(** Any different trees weigh at most 1 together, and at most t_s if each has s splits. *)
Definition tree_binned_weights : Prop :=
  forall X C (bins : Bins X) (trees : list (Tree (nat * nat))),
    NoDup trees -> (forall T, In T trees -> is_tree C (is_cut bins) T) ->
    sum trees (binned_tree_weight C bins) <= 1 /\
    forall s, (forall T, In T trees -> tree_size T = s) -> sum trees (binned_tree_weight C bins) <= t s.

(** An instance: two trees of one split, on one column with two cuts. *)
Definition tree_binned_weights_instance : Prop :=
  let bins := {| bin_columns := 1; cuts_in := fun _ => 2%nat; cut_left := fun σ x => x <=? snd σ |} in
  let trees := [Node (0, 0) (Leaf 0) (Leaf 1); Node (0, 1) (Leaf 0) (Leaf 1)]%nat in
  NoDup trees /\ forall T, In T trees -> is_tree 2 (is_cut bins) T /\ tree_size T = 1%nat.

(** B(T), for m errors on the n counted rows, at the level δ_T. *)
Definition binned_bound (G : Gap) (n m : nat) (δ_T : R) : R := Rmin 1 (INR m / INR n + G m δ_T).

(** The bins are any function of the pilot. [levels pilot T] is δ_T = exp(−L(T)): that is w(T)·δ, or less if
    L(T) is rounded up. *)
Definition binned_assumptions {X} (C n : nat) (G : Gap) (bins : list (X * nat) -> Bins X)
    (levels : list (X * nat) -> Tree (nat * nat) -> R) (δ : R) : Prop :=
  is_iid_pub n G /\
  0 < δ <= 1 /\
  forall pilot T, is_tree C (is_cut (bins pilot)) T ->
    0 < levels pilot T <= binned_tree_weight C (bins pilot) T * δ.

(** Of k + n rows, a random k are the pilot. With probability 1 − δ no tree on the pilot's cuts has a risk
    above a bound B that may be reported for it: B(T), or anything greater. *)
Definition tree_binned : Prop :=
  forall X (D : Distribution (X * nat)) (C k n : nat) G bins levels δ,
    binned_assumptions C n G bins levels δ ->
    Pr (rows <~ iid D (k + n) ;; random_split rows k) (fun '(pilot, counted) =>
         exists T B,
           let wrong := tree_wrong (cut_left (bins pilot)) T in
           is_tree C (is_cut (bins pilot)) T /\
           binned_bound G n (errors wrong counted) (levels pilot T) <= B /\
           B < risk D wrong) <= δ.

(** An instance, with G_IID, two classes and δ = 1/20. A row is one whole number, and there is a cut at each
    row of the pilot. A tree of one split, with no error on 200 rows, has a bound below 1/5. *)
Definition tree_binned_instance : Prop :=
  let bins pilot := {| bin_columns := 1;
                       cuts_in := fun _ => length pilot;
                       cut_left := fun σ x => x <=? fst (nth (snd σ) pilot (0, 0)%nat) |} in
  let levels pilot T := binned_tree_weight 2 (bins pilot) T * (1 / 20) in
  let pilot := [(3, 0); (7, 1)]%nat in
  let T := Node (0, 0)%nat (Leaf 0) (Leaf 1) in
  let counted := (repeat (2, 0) 100 ++ repeat (8, 1) 100)%nat in
  binned_assumptions 2 200 (G_IID 200) bins levels (1 / 20) /\
  is_tree 2 (is_cut (bins pilot)) T /\
  binned_bound (G_IID 200) 200 (errors (tree_wrong (cut_left (bins pilot)) T) counted) (levels pilot T)
    < 1 / 5.

(** * Method continuous

    A split is now any function that says which rows go left. *)

(** A numeric column gives a row a value, or [None] if it is missing. A text column gives it a word. *)
Inductive Column (X : Type) := Numeric (value : X -> option R) | Text (word : X -> nat).
Arguments Numeric {X}. Arguments Text {X}.

Definition threshold_split {X} (value : X -> option R) (θ : R) (missing_left : bool) (x : X) : bool :=
  match value x with Some a => if Rle_dec a θ then true else false | None => missing_left end.

(** A split on a text column sends right the rows of one word, or else sends all rows one way. *)
Definition splits_on {X} (column : Column X) (σ : X -> bool) : Prop :=
  match column with
  | Numeric value => exists θ missing_left, σ = threshold_split value θ missing_left
  | Text word => (exists w, σ = fun x => negb (word x =? w)) \/ (exists side, σ = fun _ => side)
  end.

Definition is_split {X} (columns : list (Column X)) (σ : X -> bool) : Prop :=
  exists column, In column columns /\ splits_on column σ.

(** The points that σ sends left, if [side] is true, and otherwise right. *)
Definition sent_by {X} (σ : X -> bool) (side : bool) (points : list (X * nat)) : list (X * nat) :=
  filter (fun point => Bool.eqb (σ (fst point)) side) points.

(** Lemma B: the splits send at most 2d·(k + 1) different subsets of k points left. *)
Definition tree_cuts : Prop :=
  forall X (columns : list (Column X)) (points : list (X * nat)) (splits : list (X -> bool)),
    (forall σ, In σ splits -> is_split columns σ) -> NoDup (map (fun σ => sent_by σ true points) splits) ->
    (length splits <= 2 * length columns * (length points + 1))%nat.

(** The number of the points that reach each split. *)
Fixpoint node_counts {X} (T : Tree (X -> bool)) (points : list (X * nat)) : list nat :=
  match T with
  | Leaf _ => []
  | Node σ l r =>
      length points :: node_counts l (sent_by σ true points) ++ node_counts r (sent_by σ false points)
  end.

(** q_v, for a split that n_v counted rows reach, and w(T), from the list of the n_v. *)
Definition continuous_split (d n' n_v : nat) : R := 1 / (2 * INR d * (INR n_v + INR n' + 1)).
Definition continuous_weight (C d n' : nat) (counts : list nat) : R :=
  frame_weight C (length counts)
  * fold_right (fun n_v product => continuous_split d n' n_v * product) 1 counts.

(** Charging a split for n_v + n′ points covers the N_v points of the train-test set that reach it. *)
Definition tree_ghosts : Prop :=
  forall d n' N_v n_v, (N_v <= n_v + n')%nat -> continuous_split d n' n_v <= continuous_split d 0 N_v.

(** A tree's pattern on z: its shape, its leaves' classes, and the points that each split sends left. *)
Fixpoint tree_pattern {X} (z : list (X * nat)) (T : Tree (X -> bool)) : Tree (list (X * nat)) :=
  match T with
  | Leaf class => Leaf class
  | Node σ l r =>
      Node (sent_by σ true z) (tree_pattern (sent_by σ true z) l) (tree_pattern (sent_by σ false z) r)
  end.

(** Given the train-test set z, w_z(T) charges a split for the N_v points of z that reach it. Trees of
    different patterns weigh at most 1 together, and at most t_s if each has s splits. *)
Definition tree_continuous_weights : Prop :=
  forall X C (columns : list (Column X)) z (trees : list (Tree (X -> bool))),
    let w_z T := continuous_weight C (length columns) 0 (node_counts T z) in
    NoDup (map (tree_pattern z) trees) -> (forall T, In T trees -> is_tree C (is_split columns) T) ->
    sum trees w_z <= 1 /\ forall s, (forall T, In T trees -> tree_size T = s) -> sum trees w_z <= t s.

(** An instance of that and of Lemma B: two splits on one text column, which part two points differently. *)
Definition tree_continuous_weights_instance : Prop :=
  let columns := [Text (fun x => x)] in
  let z := [(0, 0); (1, 1)]%nat in
  let splits := [fun x => negb (x =? 0); fun x => negb (x =? 1)] in
  let trees := map (fun σ => Node σ (Leaf 0) (Leaf 1)) splits in
  (forall σ, In σ splits -> is_split columns σ) /\ NoDup (map (fun σ => sent_by σ true z) splits) /\
  (forall T, In T trees -> is_tree 2 (is_split columns) T) /\ NoDup (map (tree_pattern z) trees).
Definition tree_cuts_instance : Prop := tree_continuous_weights_instance.

Definition continuous_assumptions (n n' : nat) (G : Gap) (δ : R) : Prop :=
  (0 < n')%nat /\ is_wor_pub n n' G /\ is_monotone G /\ 0 < δ <= 1.

(** B(T), for m errors on the n rows, at the level δ_T. *)
Definition continuous_bound (G : Gap) (n n' m : nat) (δ_T : R) : R :=
  Rmin 1 (INR m / INR n + G m δ_T + 1 / INR n').

(** With probability 1 − δ no tree, with any real thresholds, has a risk above a bound B that may be
    reported for it. The level δ_T = exp(−L(T)) is w(T)·δ/2 or less, and B is B(T) or more. *)
Definition tree_continuous : Prop :=
  forall X (D : Distribution (X * nat)) (C n n' : nat) (columns : list (Column X)) G δ,
    continuous_assumptions n n' G δ ->
    Pr (iid D n) (fun train =>
         exists T δ_T B,
           let wrong := tree_wrong (fun σ x => σ x) T in
           is_tree C (is_split columns) T /\
           0 < δ_T <= continuous_weight C (length columns) n' (node_counts T train) * δ / 2 /\
           continuous_bound G n n' (errors wrong train) δ_T <= B /\
           B < risk D wrong) <= δ.

(** An instance, with G_WOR, two classes, δ = 1/20 and n = n′ = 200. A row is one number. A tree of one
    split, with no training error, has a bound below 1/2. *)
Definition tree_continuous_instance : Prop :=
  let T := Node (threshold_split Some 5 true) (Leaf 0) (Leaf 1) in
  let train := repeat (2, 0%nat) 100 ++ repeat (8, 1%nat) 100 in
  let δ_T := continuous_weight 2 1 200 (node_counts T train) * (1 / 20) / 2 in
  continuous_assumptions 200 200 (G_WOR 200 200) (1 / 20) /\
  is_tree 2 (is_split [Numeric Some]) T /\
  0 < δ_T /\
  continuous_bound (G_WOR 200 200) 200 200 (errors (tree_wrong (fun σ x => σ x) T) train) δ_T < 1 / 2.
