SELECT bundle.id, node, label FROM bundle CROSS JOIN step_label ON step_label.id = bundle.step
