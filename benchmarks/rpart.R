# Prints the CPU seconds that rpart takes to grow a full tree on a CSV file, with no surrogates or cross-validation.
library(rpart)
table <- read.csv(commandArgs(TRUE)[1], stringsAsFactors = TRUE)
settings <- rpart.control(minsplit = 2, minbucket = 1, cp = 0, xval = 0, maxcompete = 0, maxsurrogate = 0)
seconds <- replicate(as.integer(commandArgs(TRUE)[2]), sum(system.time(rpart(y ~ ., table, control = settings))[1:2]))
cat(min(seconds), "\n")
