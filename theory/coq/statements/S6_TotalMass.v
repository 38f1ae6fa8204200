(** §6.4: the partial sums over the ranks leave nothing out in the limit. So a bound that holds for every K
    is a bound on a probability, and does not owe its truth to mass that the definition has lost. *)

Require Export S6_Procedure.

(** [Un_cv u x] says that the sequence u converges to x. *)
Definition procedure_total_mass : Prop :=
  forall Z C (L : Learner Z C) n n' train max_steps δ_o, (1 <= n)%nat -> (1 <= n')%nat ->
    Un_cv (fun K => Pr (procedure L n n' K train max_steps δ_o) (fun _ => True)) 1.
