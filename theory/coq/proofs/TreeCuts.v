(** Lemma B of docs/proofs/trees.md. On given points, a threshold acts like the greatest value at or below it, and a
    word that no point has acts like no word. So a short list of splits stands for them all. *)

Require Export ListSums Extension_Trees.

Section Cuts.
  Context {X : Type}.
  Implicit Types (points : list (X * nat)) (σ τ : X -> bool) (columns : list (Column X)).

  Definition agree_on points σ τ : Prop := forall point, In point points -> σ (fst point) = τ (fst point).

  Lemma agree_sent points σ τ side : agree_on points σ τ -> sent_by σ side points = sent_by τ side points.
  Proof. intro same; apply filter_ext_in; intros point member; now rewrite same. Qed.

  Definition thresholds_at (value : X -> option R) side points : list (X -> bool) :=
    (fun x => if value x then false else side)
    :: map (fun point =>
              threshold_split value (match value (fst point) with Some a => a | None => 0 end) side)
         points.

  Definition column_options points (column : Column X) : list (X -> bool) :=
    match column with
    | Numeric value => thresholds_at value true points ++ thresholds_at value false points
    | Text word => (fun _ => true) :: (fun _ => false)
                   :: map (fun point x => negb (word x =? word (fst point))) points
    end.

  Definition split_options columns points := flat_map (column_options points) columns.

  Lemma few_options columns points :
    (length (split_options columns points) <= 2 * length columns * (length points + 1))%nat.
  Proof.
    unfold split_options; induction columns as [|[] columns IH]; cbn [flat_map column_options length];
      [lia|..]; unfold thresholds_at; rewrite !app_length; cbn [length]; rewrite !map_length; lia.
  Qed.

  Lemma greatest_below (value : X -> option R) θ points :
    (forall p b, In p points -> value (fst p) = Some b -> θ < b) \/
    exists top a, In top points /\ value (fst top) = Some a /\ a <= θ /\
                  forall p b, In p points -> value (fst p) = Some b -> b <= θ -> b <= a.
  Proof.
    induction points as [|new points IH]; [now left|].
    assert (cases : (forall b, value (fst new) = Some b -> θ < b) \/
                    exists v, value (fst new) = Some v /\ v <= θ).
    { destruct (value (fst new)) as [v|]; [|now left].
      destruct (Rle_dec v θ); [eauto|left; intros b [= <-]; lra]. }
    destruct cases as [above|(v & Hv & below)], IH as [none|(top & a & member & Ha & low & greatest)].
    - left; intros p b [<-|]; eauto.
    - right; exists top, a; repeat split; simpl; auto.
      intros p b [<-|]; [intros ?%above; lra|eauto].
    - right; exists new, v; repeat split; simpl; auto.
      intros p b [<-|old] Hb; [rewrite Hv in Hb; injection Hb|specialize (none p b old Hb)]; lra.
    - right; destruct (Rle_dec v a); [exists top, a|exists new, v]; repeat split; simpl; auto.
      all: intros p b [<-|old] Hb; [rewrite Hv in Hb; injection Hb|specialize (greatest p b old Hb)]; lra.
  Qed.

  Lemma threshold_stands_for value θ side points :
    exists τ, In τ (thresholds_at value side points) /\ agree_on points (threshold_split value θ side) τ.
  Proof.
    destruct (greatest_below value θ points) as [none|(top & a & member & Ha & low & greatest)].
    - eexists; split; [now left|]; intros p old; specialize (none p); unfold threshold_split.
      destruct (value (fst p)) as [b|]; [|easy].
      specialize (none b old eq_refl); destruct Rle_dec; [lra|easy].
    - exists (threshold_split value a side); split; [right; apply in_map_iff; exists top; now rewrite Ha|].
      intros p old; specialize (greatest p); unfold threshold_split.
      destruct (value (fst p)) as [b|]; [|easy].
      specialize (greatest b old eq_refl); do 2 destruct Rle_dec; easy || lra.
  Qed.

  Lemma option_stands_for columns points σ : is_split columns σ ->
    exists τ, In τ (split_options columns points) /\ agree_on points σ τ.
  Proof.
    intros (column & listed & split).
    enough (exists τ, In τ (column_options points column) /\ agree_on points σ τ) as (τ & ? & ?)
      by (exists τ; split; [apply in_flat_map; eauto|easy]).
    destruct column as [value|word].
    - destruct split as (θ & side & ->), (threshold_stands_for value θ side points) as (τ & ? & ?).
      exists τ; split; [apply in_or_app; destruct side; auto|easy].
    - destruct split as [[w ->]|[side ->]].
      2: exists (fun _ => side); split; [destruct side; simpl; auto|easy].
      destruct (find (fun p => word (fst p) =? w) points) as [p|] eqn:found.
      + apply find_some in found as [member <-%Nat.eqb_eq].
        eexists; split; [right; right; apply in_map_iff; now exists p|easy].
      + eexists; split; [now left|]; intros p member; now rewrite (find_none _ _ found p member).
  Qed.
End Cuts.

Theorem tree_cuts_holds : tree_cuts.
Proof.
  intros X columns points splits valid distinct.
  eapply Nat.le_trans; [|apply few_options].
  rewrite <- (map_length (fun σ => sent_by σ true points)),
          <- (map_length (fun σ => sent_by σ true points) (split_options _ _)).
  apply NoDup_incl_length; [easy|]; intros left (σ & <- & member)%in_map_iff.
  destruct (option_stands_for columns points σ (valid σ member)) as (τ & ? & same).
  apply in_map_iff; exists τ; split; [symmetry; now apply agree_sent|easy].
Qed.
