(** Probing with replacement leaves the untouched rows fresh.

    To condition on the rows in V is to keep those and draw the others again. A probe at i adds i to V,
    whether or not it is there already. Given the rows in the larger set the probe's verdict is fixed, so
    induction on the probes reaches the end, where the rows outside V are independent draws. *)

Require Export Expectation Extension_Untouched.

Section Redraw.
  Context {Z : Type} (D : Distribution Z).

  (** Keep the rows at the positions in V, and draw the others again. The first row has the position i. *)
  Fixpoint redraw (V : list nat) (i : nat) (rows : list Z) : Law (list Z) := fun f =>
    match rows with
    | [] => f []
    | x :: rest =>
        if in_dec Nat.eq_dec i V then redraw V (S i) rest (fun z => f (x :: z))
        else one_point D (fun y => redraw V (S i) rest (fun z => f (y :: z)))
    end.

  Instance redraw_is_law V rows : forall i, IsLaw (redraw V i rows).
  Proof.
    induction rows as [|x rest IH]; intro i; [apply (Ex_ret [])|].
    simpl; destruct in_dec; [now apply (Ex_map _ (cons x))|].
    apply (Ex_bind (one_point D)); [apply Ex_ED|intro y; now apply (Ex_map _ (cons y))].
  Qed.

  Lemma redraw_all rows : forall i f, redraw [] i rows f = iid D (length rows) f.
  Proof. induction rows as [|x rest IH]; intros i f; simpl; [easy|apply mean_ext; intro; apply IH]. Qed.

  Lemma redraw_outside V rows : forall i f,
    redraw V i rows (fun z => f (rows_outside V i z)) = iid D (length (rows_outside V i rows)) f.
  Proof.
    induction rows as [|x rest IH]; intros i f; simpl; [easy|].
    destruct in_dec; [apply IH|].
    simpl; apply mean_ext; intro y; apply (IH _ (fun z => f (y :: z))).
  Qed.

  (** The tower property. *)
  Lemma redraw_twice V W rows : incl V W -> forall i f,
    redraw V i rows (fun z => redraw W i z f) = redraw V i rows f.
  Proof.
    intro inside; induction rows as [|x rest IH]; intros i f; simpl; [easy|].
    destruct (in_dec _ i V), (in_dec _ i W) as [|out]; [apply IH|now destruct out; apply inside| |].
    - apply mean_ext; intro; apply IH.
    - rewrite mean_const, (ED_swap D (redraw V (S i) rest)).
      apply mean_ext; intro; apply IH.
  Qed.

  Lemma redraw_keeps V rows : forall i k f g, In (i + k)%nat V ->
    (forall z, nth_error z k = nth_error rows k -> f z = g z) -> redraw V i rows f = redraw V i rows g.
  Proof.
    induction rows as [|x rest IH]; intros i [|k] f g kept same; simpl; try now apply same.
    - rewrite Nat.add_0_r in kept; destruct in_dec; [|easy].
      apply mean_ext; intro; now apply same.
    - rewrite <- Nat.add_succ_comm in kept.
      destruct in_dec; [|apply mean_ext; intro]; apply (IH _ k); auto.
  Qed.

  Context {C : Type} (L : Learner Z C).

  Definition if_reached (F : C -> list Z -> R) (result : option (C * list Z)) : R :=
    match result with Some (c, rows) => F c rows | None => 0 end.

  (** Functions with the same mean on fresh rows have the same mean on the untouched rows. *)
  Lemma fresh_given_touched F G : (forall c u, iid D u (F c) = iid D u (G c)) ->
    forall probes j c V rows,
      redraw V 0 rows (fun z => if_reached F (probe L z probes j c V))
      = redraw V 0 rows (fun z => if_reached G (probe L z probes j c V)).
  Proof.
    intro same; induction probes as [|i later IH]; intros [|j] c V rows; cbn [probe if_reached];
      [now rewrite !redraw_outside|easy|now rewrite !redraw_outside|].
    pose proof (redraw_twice V (i :: V) rows (incl_tl i (incl_refl V)) 0) as tower.
    etransitivity; [symmetry; apply tower|]; etransitivity; [|apply tower].
    apply mean_ext; intro known.
    pose proof (fun f g => redraw_keeps (i :: V) known 0 i f g (or_introl eq_refl)) as kept.
    etransitivity; [apply kept; intros z ->; reflexivity|].
    etransitivity; [|symmetry; apply kept; intros z ->; reflexivity].
    destruct (nth_error known i) as [x|]; [|easy].
    destruct (wrong L c x); apply IH.
  Qed.

  Theorem untouched_are_fresh F G n probes j : (forall c u, iid D u (F c) = iid D u (G c)) ->
    iid D n (fun train => if_reached F (probe L train probes j (start L) []))
    = iid D n (fun train => if_reached G (probe L train probes j (start L) [])).
  Proof.
    intro same.
    etransitivity; [symmetry; apply (mean_const (E:=iid D n))|].
    etransitivity; [|apply (mean_const (E:=iid D n))].
    apply iid_ext; intros rows <-.
    rewrite <- !(redraw_all rows 0); now apply fresh_given_touched.
  Qed.
End Redraw.
