"""Every measurement, in about 45 minutes: `python -m benchmarks`."""

from . import classroom, engine, first_visit, interfaces, steps

engine.main([])
steps.main()
interfaces.main()
first_visit.main([])
classroom.main([])
