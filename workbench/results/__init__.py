"""What a fit returns, and scoring."""
